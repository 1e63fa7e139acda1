package compare

import (
	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/measure"
)

const (
	schema    = 1
	generator = "pgverdict"
)

// Result is a set of measurements with all that was concluded from it. As
// JSON it is the document that docs/json.md describes.
type Result struct {
	Schema    int    `json:"schema"`
	Generator string `json:"generator"`
	Answer    Answer `json:"answer"`
	// MarginPct is the largest change that counted as none.
	MarginPct float64 `json:"margin_pct"`
	// ConfidencePct is the level of the intervals: 95, or more for runs that were collected until they settled.
	ConfidencePct float64 `json:"confidence_pct"`
	// NoisePct is the run-to-run variation that was assumed, if any.
	NoisePct *float64 `json:"noise_pct"`

	// Gate is set by Check.
	Gate *Gate `json:"gate"`
	// Sweep is nil unless the cases lie along a scale.
	Sweep *Sweep `json:"sweep"`

	Comparisons    []Comparison    `json:"comparisons"`
	Summaries      []Summary       `json:"summaries"`
	Unmatched      []Unmatched     `json:"unmatched"`
	SettingChanges []SettingChange `json:"setting_changes"`
	PlanChanges    []PlanChange    `json:"plan_changes"`
	Descriptions   []Description   `json:"descriptions"`
	IOProfiles     []IOProfile     `json:"io_profiles"`
	Statements     []Ranking       `json:"statements"`
	WaitProfiles   []WaitProfile   `json:"wait_profiles"`
	Latencies      []Latency       `json:"latencies"`
	ChangePoints   []ChangePoint   `json:"change_points"`
	Histories      []History       `json:"histories"`
	// MovedCounters index the Comparisons of those counters of statistics views that changed clearly.
	MovedCounters []int `json:"moved_counters"`
	measure.Set
}

// Answer is the conclusion in words.
type Answer struct {
	Text string `json:"text"`
	// Details are the few sentences that qualify Text.
	Details []string `json:"details"`
	// Asides counts the last of the Details, which a table or a note gives too.
	Asides int `json:"asides,omitempty"`
	// Verdict is absent where nothing was compared.
	Verdict Verdict `json:"verdict,omitempty"`
	// Comparison indexes the one whose figure Text gives, if there is one.
	Comparison *int `json:"comparison,omitempty"`
}

// Verdict is what a confidence interval says against the margin.
type Verdict string

// The verdicts.
const (
	Regressed    = Verdict(judge.Regressed)
	Improved     = Verdict(judge.Improved)
	NoChange     = Verdict(judge.NoChange)
	Inconclusive = Verdict(judge.Inconclusive)
	// Suspect is returned only by the Standing methods, and is in no field.
	Suspect = Verdict(judge.Suspect)
)

// Method is the way in which a comparison got its interval, or why it has none.
type Method string

// The methods, which docs/method.md describes.
const (
	Welch       = Method(judge.Welch)
	Trimmed     = Method(judge.Trimmed)
	Interleaved = Method(judge.Interleaved)
	// AgainstHistory sets the candidate against the spread between earlier nights.
	AgainstHistory = Method(judge.History)
	Paired         = Method(judge.Paired)
	AssumedNoise   = Method(judge.AssumedNoise)
	SingleRun      = Method(judge.SingleRun)
	BucketBounds   = Method(judge.BucketBounds)
	Shares         = Method(judge.Shares)
	NoRatio        = Method(judge.NoRatio)
)

// Change is a ratio with its uncertainty.
type Change struct {
	// ChangePct is 100 (candidate/base - 1), whichever direction is better.
	ChangePct *float64 `json:"change_pct"`
	// CIPct is the interval of ChangePct, at the result's ConfidencePct.
	CIPct   *[2]float64 `json:"ci_pct"`
	Verdict Verdict     `json:"verdict"`
}

// Comparison sets one metric of a candidate against the baseline, in one case.
type Comparison struct {
	Metric string            `json:"metric"`
	Unit   string            `json:"unit"`
	Better measure.Direction `json:"better"`
	// Labels are those that both sides share, and Case those of them that
	// tell this comparison from others.
	Labels    measure.Labels `json:"labels"`
	Case      measure.Labels `json:"case"`
	Base      string         `json:"base"`
	Candidate string         `json:"candidate"`
	// Primary says that the comparison counts towards the answer.
	Primary bool `json:"primary"`
	// Control says that the candidate is the baseline measured again.
	Control bool `json:"control,omitempty"`
	// Ignored says that a rule keeps it from counting, and Accepted is a rule's
	// reason for letting its regression pass the gate.
	Ignored  bool   `json:"ignored,omitempty"`
	Accepted string `json:"accepted,omitempty"`
	// MarginPct is the result's, or that of a rule.
	MarginPct float64 `json:"margin_pct"`
	// NBase and NCandidate count the runs that were not excluded.
	NBase      int `json:"n_base"`
	NCandidate int `json:"n_candidate"`
	// BaseValue and CandidateValue are the centres that the test compared.
	BaseValue      *float64 `json:"base_value"`
	CandidateValue *float64 `json:"candidate_value"`
	Change
	P *float64 `json:"p"`
	// PAdjusted allows for the number of comparisons. It moves the answer, never the verdict.
	PAdjusted *float64 `json:"p_adjusted"`
	// Finding says that the verdict is a regression or an improvement that survives that adjustment,
	// or a regression with a clear gap.
	Finding bool `json:"finding"`
	// ClearGapPct is the change from the baseline's median to the candidate's best run. It
	// is set where that shows a regression which the adjusted p does not, whatever the verdict.
	ClearGapPct *float64 `json:"clear_gap_pct,omitempty"`
	// RunsNeeded is about how many runs a side would settle an inconclusive verdict.
	RunsNeeded *int `json:"runs_needed"`
	// ResolvesPct is about the smallest change that the runs can show. It is set where
	// they vary so much that RunsNeeded misleads.
	ResolvesPct *float64 `json:"resolves_pct,omitempty"`
	Method      Method   `json:"method"`
	// Rounds are set for a primary comparison whose runs took turns, even where pairing them did not help.
	Rounds []Round `json:"rounds,omitempty"`
	// BreakEvenPct is, for a single run, the run-to-run variation that would explain the change away.
	BreakEvenPct *float64 `json:"break_even_pct"`
	// Remark qualifies the verdict in a few words.
	Remark string `json:"remark,omitempty"`
	// Worst and Best are set for a whole curve.
	Worst *Stretch `json:"worst_stretch,omitempty"`
	Best  *Stretch `json:"best_stretch,omitempty"`
	// TrimmedRuns are those that the test set aside, of both sides. TrimmedBase and
	// TrimmedCandidate index them in their series, since runs may share a line.
	TrimmedRuns      []measure.Origin `json:"trimmed_runs"`
	TrimmedBase      []int            `json:"trimmed_base,omitempty"`
	TrimmedCandidate []int            `json:"trimmed_candidate,omitempty"`
	// BaseSeries and CandidateSeries index the result's Series.
	BaseSeries      []int `json:"base_series"`
	CandidateSeries []int `json:"candidate_series"`

	// acceptance lets Checks pass what a rule accepts, where there was no gate.
	acceptance judge.Acceptance
}

// Standing is the word that reports and the gate use: the verdict, once the number of comparisons
// is allowed for. A primary regression that does not survive that is Suspect, and an improvement Inconclusive.
func (c Comparison) Standing() Verdict {
	return Verdict(judge.Standing(judge.Verdict(c.Verdict), c.Finding || !c.Primary, c.ClearGapPct != nil))
}

// Round is one run of each side, made one after the other.
type Round struct {
	// Base and Candidate index the Runs of the two series.
	Base      int     `json:"base"`
	Candidate int     `json:"candidate"`
	ChangePct float64 `json:"change_pct"`
}

// Summary is the geometric mean of one metric's changes over several cases.
type Summary struct {
	Metric    string            `json:"metric"`
	Better    measure.Direction `json:"better"`
	Base      string            `json:"base"`
	Candidate string            `json:"candidate"`
	Section   string            `json:"section,omitempty"`
	// Factor and Value are set where the mean is over the cases with one value of a label.
	Factor string `json:"factor,omitempty"`
	Value  string `json:"value,omitempty"`
	Cases  int    `json:"cases"`
	Change
	// P is that of the test on the whole suite's runs. It is nil where the interval only averages those of the cases.
	P *float64 `json:"p,omitempty"`
	// Unconfirmed says that a regression or an improvement does not survive the adjustment for the number of summaries.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// Remark qualifies the verdict in a few words.
	Remark string `json:"remark,omitempty"`
}

// Standing is as for a Comparison.
func (s Summary) Standing() Verdict {
	return Verdict(judge.Standing(judge.Verdict(s.Verdict), !s.Unconfirmed, false))
}

// Unmatched is a case that only one of two variants has.
type Unmatched struct {
	Metric string         `json:"metric"`
	Case   measure.Labels `json:"case"`
	// Variant has the case, and MissingFrom lacks it.
	Variant     string `json:"variant"`
	MissingFrom string `json:"missing_from"`
	// Series indexes the result's Series.
	Series int `json:"series"`
}

// SettingChange is a setting in which a candidate differs from the baseline.
type SettingChange struct {
	Name      string `json:"name"`
	Base      string `json:"base"`
	Candidate string `json:"candidate"`
	// BaseValue and CandidateValue are nil where the setting was not recorded.
	BaseValue      *string `json:"base_value"`
	CandidateValue *string `json:"candidate_value"`
	// Load says that the setting is part of the load, not of the system under it.
	Load bool `json:"load"`
}

// Stretch is the point whose change is the median of three neighbours on a curve. Its range takes
// in the other two, as far as they did not change in the opposite direction.
type Stretch struct {
	// From and To are values of the sweep's X.
	From           string  `json:"from"`
	To             string  `json:"to"`
	ChangePct      float64 `json:"change_pct"`
	BaseValue      float64 `json:"base_value"`
	CandidateValue float64 `json:"candidate_value"`
}

// Sweep says how the cases of a parameter sweep are laid out.
type Sweep struct {
	// X is the label along which curves run.
	X string `json:"x"`
	// Factors are the labels that tell curves apart.
	Factors []string `json:"factors"`
	// Judged says that whole curves get verdicts, as they do when the user names X.
	Judged bool `json:"judged"`
}
