package report

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// stallRecords has each stall's length, followed by its evidence.
func stallRecords(result *compare.Result) []record {
	var records []record
	for _, stall := range result.Stalls {
		labels := label.Merge(stall.Labels)
		if stall.WaitEvent != nil {
			labels["wait_event"] = *stall.WaitEvent
		}
		if stall.Blocker != nil {
			labels["blocker"] = strconv.Itoa(*stall.Blocker)
		}
		r := recordOf("stall", "duration", unit.Milliseconds, labels, stall.Origin)
		r.Value, r.Code, r.Run, r.Time, r.Start = &stall.Duration, cell(*cmp.Or(stall.Cause, new(""))), cell(stall.Run), stall.Time, &stall.Start
		if stall.Resolution > 0 { // it may reach into the interval on either side
			r.Low, r.High = r.Value, new(stall.Duration+2*stall.Resolution)
		}
		records = append(records, r)
		for _, evidence := range stall.Evidence {
			e := recordOf("evidence", "", "", stall.Labels, evidence.Origin)
			e.Code, e.Message, e.Run, e.Time, e.Start = cell(evidence.Bearing), cell(evidence.Text), r.Run, r.Time, r.Start
			records = append(records, e)
		}
	}
	return records
}

// waitRecords has the sessions in each wait event, and the time that a transaction spent in it.
func waitRecords(result *compare.Result) []record {
	var records []record
	for _, profile := range result.WaitProfiles {
		for _, share := range profile.Events {
			r := recordOf("wait", metric.Sessions.Name, metric.Sessions.Unit, profile.Case, profile.Origin)
			r.Variant, r.Code, r.N, r.Value = cell(profile.Variant), cell(share.Event), &profile.Samples, &share.Sessions
			if records = append(records, r); share.PerTransaction != nil {
				r.Metric, r.Unit, r.Value = "time_per_txn", unit.Milliseconds, share.PerTransaction
				records = append(records, r)
			}
		}
	}
	return records
}

func eventRecords(result *compare.Result) []record {
	return group.Map(result.Events, func(event measure.Event) record {
		labels := label.Merge(event.Labels)
		if len(event.Holders) > 0 {
			labels["blocker"] = strings.Join(group.Map(event.Holders, strconv.Itoa), " ")
		}
		r := recordOf("event", "duration", unit.Milliseconds, labels, event.Origin)
		r.Code, r.Value, r.N, r.Run = cell(event.Kind), event.Duration, new(int(incident.Count(event))), cell(event.Run)
		r.Message = cell(strings.Join(group.Filter([]string{event.Subject, event.Text, event.Query}, func(part string) bool { return part != "" }), "; "))
		if incident.IsUnfinished(event) {
			r.Low, r.Value = r.Value, nil
		}
		if event.Time != 0 {
			r.Time = &event.Time
		}
		return r
	})
}
