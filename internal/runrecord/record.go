// Package runrecord is the file that collect leaves in each run's folder, and by which the other commands place that folder.
package runrecord

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
)

// Name is that of the file, which comes before all others of a run in the alphabet.
const Name = "about.json"

// Format is what inspect calls collect's own files.
const Format = "collect"

// Plans is the file of a run that has the plans of its timed statements.
const Plans = "plans.txt"

// Stamp opens each of collect's own files.
type Stamp struct {
	Generator string `json:"generator"`
	Schema    int    `json:"schema"`
}

// Current is the stamp of this release.
func Current() Stamp { return Stamp{"pgverdict collect", 1} }

// Check refuses a file of another program, or of a later release.
func (s Stamp) Check() error {
	if s.Generator != Current().Generator {
		return fmt.Errorf("it was not written by %s", Current().Generator)
	}
	if s.Schema != Current().Schema {
		return fmt.Errorf("it has schema %d, and this pgverdict reads %d; use a newer one", s.Schema, Current().Schema)
	}
	return nil
}

var stamp = regexp.MustCompile(`^\s*\{\s*"generator":\s*"pgverdict collect"`)

// IsStamped knows one of collect's own files by its first bytes.
func IsStamped(head []byte) bool { return stamp.Match(head) }

// Record says what a run is of, and when and where it was made. It is written before the run, and again after it.
type Record struct {
	Stamp
	// Collection is when the first run began. It tells one experiment from another.
	Collection time.Time `json:"collection"`
	// Variants are in the order in which they were given, the baseline first.
	Variants []string       `json:"variants"`
	Variant  string         `json:"variant"`
	Case     measure.Labels `json:"case"`
	// Round is 0 for the warm-up. Order counts the runs of all rounds from 1.
	Round int `json:"round"`
	Order int `json:"order"`
	// Looks and MarginPct are as in measure.Run.
	Looks     int     `json:"looks,omitempty"`
	MarginPct float64 `json:"margin_pct,omitempty"`
	// Server is the host, port, database and user that the connection led to.
	Server string `json:"server"`
	// Results is the file beside it that the others accompany.
	Results string `json:"results"`
	// Start and End are those of pgbench or psql. Finished is set once all files are saved.
	Start    time.Time `json:"start,omitzero"`
	End      time.Time `json:"end,omitzero"`
	Finished bool      `json:"finished"`
	// Setup has the machine and the client's version, under the keys below.
	Setup map[string]string `json:"setup"`
}

// The keys of Setup. Where the server is another machine, those of the machine have OfClient before them.
const (
	CPU      = "cpu"
	Cores    = "cores"
	Kernel   = "kernel"
	OfClient = "client_"
	Program  = "load_generator"
)

// Decode reads a record. It returns one without a Variant for any other file of collect's.
func Decode(data []byte) (*Record, error) {
	var head struct {
		Stamp
		Variant string `json:"variant"`
	}
	err := json.Unmarshal(data, &head)
	if err == nil {
		err = head.Check()
	}
	record := &Record{Stamp: head.Stamp}
	if err == nil && head.Variant != "" {
		err = json.Unmarshal(data, record)
	}
	return record, err
}
