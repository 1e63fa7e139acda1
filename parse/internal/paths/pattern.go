package paths

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

var placeholder = regexp.MustCompile(`\{(\w+)\}|\*`)

// applyPattern takes labels from the end of each path. {run} and {date} order
// the runs, and are no labels.
//
//	{variant}/{benchmark}-{run}.txt
//	out/master/q1-3.txt              variant=master, benchmark=q1, run 3
func applyPattern(pattern string, inputs []Input, files []*entry) error {
	matcher, err := compilePattern(pattern)
	if err != nil {
		return err
	}
	matched := false
	for _, file := range files {
		for i := range file.names[:len(file.names)-1] {
			file.names[i].labels = nil
		}
		values := matcher.FindStringSubmatch(path.Join(inputs[file.Input].Path, file.Path))
		file.Unmatched = values == nil
		if file.Unmatched {
			continue
		}
		matched = true
		for i, key := range matcher.SubexpNames() {
			switch key {
			case "":
			case "run":
				file.Order += values[i] + " "
			case "date":
				file.Date, file.Order = values[i], values[i]+" "+file.Order
			default:
				file.Labels[key] = values[i]
			}
		}
	}
	if !matched && len(files) > 0 {
		return fmt.Errorf("--pattern %q fits no file; it must match the end of a path such as %s",
			pattern, path.Join(inputs[files[0].Input].Path, files[0].Path))
	}
	return nil
}

func compilePattern(pattern string) (*regexp.Regexp, error) {
	pattern = strings.ToValidUTF8(pattern, "?")
	expression, end := `(?:^|/)`, 0
	for _, at := range placeholder.FindAllStringSubmatchIndex(pattern, -1) {
		expression += regexp.QuoteMeta(pattern[end:at[0]])
		if at[2] < 0 {
			expression += `[^/]*`
		} else {
			expression += `(?P<` + pattern[at[2]:at[3]] + `>[^/]+)`
		}
		end = at[1]
	}
	if rest := placeholder.ReplaceAllString(pattern, ""); strings.ContainsAny(rest, "{}") || !strings.Contains(pattern, "{") {
		return nil, fmt.Errorf("--pattern %q: write each label in braces, as in '{variant}/{benchmark}-{run}.txt'", pattern)
	}
	return regexp.Compile(expression + regexp.QuoteMeta(pattern[end:]) + `$`)
}
