package report

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/report/internal/doc"
	"github.com/pgverdict/pgverdict/report/internal/plain"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuite struct {
	junitCounts
	Cases  junitCases `xml:"testcase"`
	Output string     `xml:"system-out"`
}

// junitCases are written one by one, since there can be 100,000.
type junitCases []compare.GateCheck

// MarshalXML makes a test case of each check: a failure where it failed, an error where it could not judge.
func (checks junitCases) MarshalXML(out *xml.Encoder, start xml.StartElement) error {
	taken := map[string]int{}
	for _, check := range checks {
		c := junitCase{Class: "pgverdict." + check.Kind, Name: label.Printable(check.Name)}
		if taken[c.Name]++; taken[c.Name] > 1 { // CI systems show one test of a name
			c.Name += fmt.Sprintf(" (%d)", taken[c.Name])
		}
		switch message := label.Printable(check.Message); check.Outcome {
		case compare.Failed:
			c.Failure = &junitReason{message, message}
		case compare.Undecided:
			c.Error = &junitReason{message, message}
		default:
			c.Output = message
		}
		if err := out.EncodeElement(&c, start); err != nil {
			return err
		}
	}
	return nil
}

func (checks junitCases) count(outcome compare.Outcome) int {
	return group.Count(checks, func(check compare.GateCheck) bool { return check.Outcome == outcome })
}

type junitCase struct {
	Class   string       `xml:"classname,attr"`
	Name    string       `xml:"name,attr"`
	Failure *junitReason `xml:"failure"`
	Error   *junitReason `xml:"error"`
	Output  string       `xml:"system-out,omitempty"`
}

// junitReason says the same twice: Jenkins shows the attribute, GitLab the text.
type junitReason struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func writeJUnit(w io.Writer, result *compare.Result, options Options) error {
	var summary strings.Builder
	if err := plain.Write(&summary, document(result, options, doc.Brief), plain.Options{}); err != nil {
		return err
	}
	checks := junitCases(result.Checks())
	counts := junitCounts{Name: "pgverdict", Tests: len(checks), Failures: checks.count(compare.Failed), Errors: checks.count(compare.Undecided)}
	out := bufio.NewWriterSize(w, 64<<10) // it keeps its first error for Flush
	_, _ = out.WriteString(xml.Header)
	// Given a bufio.Writer itself, the encoder would flush it after each case.
	encoder := xml.NewEncoder(struct{ io.Writer }{out})
	encoder.Indent("", " ")
	if err := encoder.Encode(junitSuites{junitCounts: counts, Suite: junitSuite{counts, checks, summary.String()}}); err != nil {
		return err
	}
	_ = out.WriteByte('\n')
	return out.Flush()
}
