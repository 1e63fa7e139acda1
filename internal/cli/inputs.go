package cli

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/source"
	"github.com/pgverdict/pgverdict/parse"
)

var blockNumber = regexp.MustCompile(`^[1-9]\d{0,8}$`)

var errStdinTwice = errors.New("standard input (-) can be read only once")

func inputsOf(args []string, walker *source.Walker) ([]parse.Input, error) {
	var inputs []parse.Input
	stdinUsed, sideOf := false, map[string]string{}
	for _, arg := range args {
		input, matches, err := resolve(arg)
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			if other, taken := sideOf[match]; taken {
				return nil, fmt.Errorf("%s matches both %s and %s; a file can count only once", match, other, arg)
			}
			sideOf[match] = arg
		}
		if input.Path == "-" && stdinUsed {
			return nil, errStdinTwice
		}
		stdinUsed = stdinUsed || input.Path == "-"
		walker.Expect(matches...)
		if matches == nil {
			walker.Expect(input.Path)
		}
		input.Files, input.Path = filesOf(walker, input.Path, matches), filepath.ToSlash(input.Path)
		inputs = append(inputs, input)
	}
	return inputs, nil
}

// resolve reads PATH, PATH#N or PATH#VARIANT, each with or without NAME= before it, or else
// NAME=GLOB. A path that exists wins. For a glob it returns the matches, and their folder as the path.
func resolve(arg string) (parse.Input, []string, error) {
	if input, found := resolvePath(arg); found {
		return input, nil, nil
	}
	name, glob, named := strings.Cut(arg, "=")
	wild := strings.IndexAny(glob, "*?[")
	if !named || name == "" || wild < 0 {
		return parse.Input{}, nil, fmt.Errorf("%s: there is no such file or folder", arg)
	}
	matches, err := filepath.Glob(glob)
	if err != nil {
		return parse.Input{}, nil, fmt.Errorf("%s: %w", arg, err)
	}
	if len(matches) == 0 {
		return parse.Input{}, nil, fmt.Errorf("%s: no file or folder matches %s", arg, glob)
	}
	return parse.Input{Name: name, Path: filepath.Dir(glob[:wild+1])}, matches, nil
}

func resolvePath(arg string) (parse.Input, bool) {
	for at := -1; at < len(arg); at++ {
		if at >= 0 && (at == 0 || arg[at] != '=') {
			continue
		}
		input := parse.Input{Name: arg[:max(0, at)], Path: arg[at+1:]}
		if exists(input.Path) {
			return input, true
		}
		for cut := len(input.Path) - 2; cut > 0; cut-- {
			if input.Path[cut] != '#' || !exists(input.Path[:cut]) {
				continue
			}
			if input.Path, input.Variant = input.Path[:cut], input.Path[cut+1:]; blockNumber.MatchString(input.Variant) {
				input.Block, _ = strconv.Atoi(input.Variant) // the pattern allows only what fits
				input.Variant = ""
			}
			return input, true
		}
	}
	return parse.Input{}, false
}

// exists leaves errors other than absence for the reading to report.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return path == "-" || path != "" && !errors.Is(err, os.ErrNotExist)
}

var errStopped = errors.New("the reader stopped")

func filesOf(walker *source.Walker, path string, matches []string) iter.Seq2[parse.File, error] {
	return func(yield func(parse.File, error) bool) {
		err := walker.WalkSome(path, matches, func(s source.Stream) error {
			if !yield(parse.File{Source: s.Name, Path: s.Path, Content: s.Content, Lines: s.Lines, Skipped: s.Skipped}, nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(parse.File{}, err)
		}
	}
}
