package collect

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hide"
	"github.com/pgverdict/pgverdict/internal/runrecord"
)

const experimentFile = "collect.json"

// manifest is the content of that file.
type manifest struct {
	runrecord.Stamp
	Began      time.Time  `json:"began"`
	Experiment Experiment `json:"experiment"`
	// Scripts has the SHA-256 of each file that is run, so that none changes between the runs.
	Scripts map[string]string `json:"scripts"`
	// LacksSecrets says that the experiment cannot be run as it was saved.
	LacksSecrets bool `json:"lacks_secrets,omitempty"`
}

func (p *plan) manifest() (manifest, error) {
	m := manifest{Stamp: runrecord.Current(), Began: time.Now().UTC(), Experiment: p.Experiment, Scripts: map[string]string{}}
	shown := func(text string) string {
		hidden := hide.Passwords(text)
		m.LacksSecrets = m.LacksSecrets || hidden != text
		return hidden
	}
	e := &m.Experiment
	e.Variants = group.Map(p.variants, func(v *variant) string { return v.name + "=" + shown(v.connection.String()) })
	e.Before, e.Options, e.OwnOptions = shown(e.Before), group.Map(e.Options, shown), group.Map(e.OwnOptions, shown)
	scripts := []string{p.SQL}
	for _, v := range p.variants {
		scripts = append(scripts, v.load.scripts()...)
	}
	for _, file := range group.Filter(scripts, func(file string) bool { return file != "" }) {
		content, err := os.ReadFile(file)
		if err != nil {
			return m, fmt.Errorf("cannot read the script: %w", err)
		}
		m.Scripts[file] = fmt.Sprintf("%x", sha256.Sum256(content))
	}
	return m, nil
}

func readManifest(folder string) (m manifest, err error) {
	file := filepath.Join(folder, experimentFile)
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return m, fmt.Errorf("--resume: %s has no %s, so collect did not make it; to begin, leave --resume out", folder, experimentFile)
	}
	if err == nil {
		err = json.Unmarshal(content, &m)
	}
	if err == nil {
		err = m.Check()
	}
	if err != nil {
		return m, fmt.Errorf("%s: %w", file, err)
	}
	return m, nil
}

// experimentFor returns the saved experiment if the call gives none.
func (m manifest) experimentFor(given Experiment) (Experiment, error) {
	switch {
	case len(given.Variants) > 0:
		return given, nil
	case !bytes.Equal(encoded(given), encoded(Experiment{Variants: given.Variants, Rounds: given.Rounds})):
		return given, errors.New("--resume goes on with the experiment as it began; give it alone, with more --rounds, or with the whole first command")
	case m.LacksSecrets:
		return given, errors.New("--resume: the first command held a password, which was not saved; give that command again, with --resume")
	}
	m.Experiment.Rounds = cmp.Or(given.Rounds, m.Experiment.Rounds)
	return m.Experiment, nil
}

// checkSame keeps the runs of two experiments from being mixed.
func (m manifest) checkSame(now manifest) error {
	if cmp.Or(now.Experiment.Rounds, defaultRounds) >= cmp.Or(m.Experiment.Rounds, defaultRounds) {
		now.Experiment.Rounds = m.Experiment.Rounds
	}
	var fields [2]map[string]json.RawMessage
	for i, e := range []Experiment{m.Experiment, now.Experiment} {
		if err := json.Unmarshal(encoded(e), &fields[i]); err != nil {
			return err
		}
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(fields[0])), slices.Sorted(maps.Keys(fields[1]))) {
		if !reflect.DeepEqual(fields[0][name], fields[1][name]) {
			return fmt.Errorf("--resume: %q is not as it was, which %s shows; runs of two experiments must not be mixed", name, experimentFile)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(now.Scripts)) {
		if now.Scripts[file] != m.Scripts[file] {
			return fmt.Errorf("%s has changed since the first run; put it back and --resume, or begin in another folder", file)
		}
	}
	return nil
}

func encoded[T manifest | Experiment | runrecord.Record](value T) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // these types hold nothing that JSON cannot
	return out.Bytes()
}

func refuseUsed(folder string) error {
	entries, err := os.ReadDir(folder)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && len(entries) == 0:
		return nil
	case slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == experimentFile }):
		return fmt.Errorf("%s holds an experiment already; go on with it by --resume, or name another folder", folder)
	}
	return fmt.Errorf("%s exists; name another folder, so that nothing is overwritten or mixed with these runs", folder)
}

// claim keeps any other collect out of the folder until the file is closed. It writes a manifest that is new or changed.
func claim(folder string, m manifest, isNew, isChanged bool) (*os.File, error) {
	flags := os.O_RDWR
	if isNew {
		flags |= os.O_CREATE | os.O_EXCL
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return nil, err
		}
	}
	file, err := os.OpenFile(filepath.Join(folder, experimentFile), flags, 0o666)
	if err != nil {
		return nil, err
	}
	if !lock(file) {
		err = fmt.Errorf("another collect is at work in %s", folder)
	} else if content := encoded(m); isNew || isChanged {
		_, err = file.Write(content)
		err = errors.Join(err, file.Truncate(int64(len(content))))
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// writeRecord replaces a run's record whole.
func writeRecord(folder string, record runrecord.Record) error {
	file := filepath.Join(folder, runrecord.Name)
	if err := os.WriteFile(file+".new", encoded(record), 0o666); err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}

// readRecord returns an empty one for a run that was never begun. It refuses a folder that has files but no record, since a new run would replace them.
func readRecord(folder string) (*runrecord.Record, error) {
	file := filepath.Join(folder, runrecord.Name)
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		if entries, _ := os.ReadDir(folder); len(entries) > 1 || len(entries) == 1 && entries[0].Name() != runrecord.Name+".new" {
			return nil, fmt.Errorf("%s has no %s; move it away to make that run again", folder, runrecord.Name)
		}
		return &runrecord.Record{}, nil
	} else if err != nil {
		return nil, err
	}
	record, err := runrecord.Decode(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return record, nil
}
