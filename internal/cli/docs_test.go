package cli_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/cli"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/note"
)

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	ownCommand = regexp.MustCompile(`(?m)^(?:go run \./cmd/)?pgverdict (.*?)(?: +# exits (\d))?$`)
	shellWord  = regexp.MustCompile(`'[^']*'|\S+`)
	link       = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
)

func manual(t *testing.T) (root string, pages map[string]string) {
	t.Helper()
	root, _ = filepath.Abs("../..")
	paths, _ := filepath.Glob(root + "/docs/*.md")
	pages = map[string]string{}
	for _, path := range append(paths, root+"/README.md") {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(content)
	}
	return root, pages
}

// besideTestdata moves to an empty folder, from which the recordings have the paths that the manual gives.
func besideTestdata(t *testing.T, root string) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.Symlink(root+"/testdata", "testdata"); err != nil {
		t.Skip("links cannot be made here:", err)
	}
}

func wordsOf(command string) []string {
	args := shellWord.FindAllString(strings.ReplaceAll(command, "\\\n", ""), -1)
	for i := range args {
		args[i] = strings.Trim(args[i], "'")
	}
	return args
}

// A console block has one command and all its output. A line of "..." stands for any lines, and -update leaves such a block alone.
var consoleBlock = regexp.MustCompile("(?s)```console\n\\$ ((?:[^\n]*\\\\\n)*[^\n]*)\n(.*?)```")

func TestTheManualShowsTheRealOutput(t *testing.T) {
	root, pages := manual(t)
	besideTestdata(t, root)
	shown := 0
	for path, page := range pages {
		for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
			shown++
			got, pieces := outputOf(t, block[1]), strings.Split("\n"+block[2], "\n...\n")
			for i := range pieces {
				pieces[i] = regexp.QuoteMeta(pieces[i])
			}
			switch whole := regexp.MustCompile(`(?s)\A` + strings.Join(pieces, `\n(?:.*\n)?`) + `\z`); {
			case whole.MatchString("\n" + got):
			case *update && len(pieces) == 1:
				page = strings.Replace(page, block[0], "```console\n$ "+block[1]+"\n"+got+"```", 1)
				putFile(t, path, []byte(page))
			default:
				t.Errorf("%s: %s shows\n%sbut gives\n%.5000s", filepath.Base(path), block[1], block[2], got)
			}
		}
	}
	if shown < 10 {
		t.Errorf("only %d outputs are shown", shown)
	}
}

// outputOf runs pgverdict, cat or "ls -1" with one folder.
func outputOf(t *testing.T, command string) string {
	t.Helper()
	command, status, _ := strings.Cut(command, " # exits ")
	switch args := wordsOf(command); args[0] {
	case "cat":
		return string(contentOf(t, args[1]))
	case "ls":
		entries, err := os.ReadDir(args[len(args)-1])
		if err != nil {
			t.Error(err)
		}
		return strings.Join(group.Map(entries, os.DirEntry.Name), "\n") + "\n"
	default:
		var out bytes.Buffer
		if want, _ := strconv.Atoi(status); args[0] != "pgverdict" || cli.Run(args[1:], nil, &out, &out) != want {
			t.Errorf("%s does not exit with %d", command, want)
		}
		return out.String()
	}
}

func TestTheManualsCommandsRun(t *testing.T) {
	root, pages := manual(t)
	ran := 0
	for path, page := range pages {
		t.Run(filepath.Base(path), func(t *testing.T) {
			besideTestdata(t, root)
			for _, block := range shellBlock.FindAllStringSubmatch(strings.ReplaceAll(page, "\\\n", ""), -1) {
				for _, command := range ownCommand.FindAllStringSubmatch(block[1], -1) {
					args := wordsOf(command[1])
					var stdout, stderr bytes.Buffer
					want, _ := strconv.Atoi(command[2])
					if status := cli.Run(args, nil, &stdout, &stderr); status != want || stdout.Len() == 0 {
						t.Errorf("%s: exit status %d, want %d: %s", command[0], status, want, stderr.String())
					}
					ran++
				}
			}
		})
	}
	if ran < 10 {
		t.Errorf("only %d commands were found", ran)
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	_, pages := manual(t)
	for path, page := range pages {
		for _, m := range link.FindAllStringSubmatch(page, -1) {
			target := path
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(path), m[1])
			}
			_, err := os.Stat(target)
			heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(m[2], "-", "."))
			if err != nil || m[2] != "" && !heading.MatchString(pages[target]) {
				t.Errorf("%s: %s leads nowhere", filepath.Base(path), m[0])
			}
		}
	}
}

func TestTheManualsTableOfNotesIsTheCatalogue(t *testing.T) {
	const file = "../../docs/notes.md"
	introduction, table, _ := strings.Cut(string(contentOf(t, file)), "| Code |")
	if *update {
		putFile(t, file, []byte(introduction+note.Table()))
	} else if "| Code |"+table != note.Table() {
		t.Error("docs/notes.md is out of date; run go test ./internal/cli -update")
	}
}

func TestEveryHelpEndsWithExamples(t *testing.T) {
	for _, command := range append(cli.Command().Commands(), cli.Command()) {
		var stdout bytes.Buffer
		cli.Run(append(strings.Fields(command.CommandPath())[1:], "--help"), nil, &stdout, &stdout)
		if _, examples, found := strings.Cut(stdout.String(), "\nExamples:\n"); !found || strings.Contains(examples, "\n\n") || !strings.Contains(examples, "pgverdict ") {
			t.Errorf("%s ends with %q", command.CommandPath(), examples)
		}
	}
}
