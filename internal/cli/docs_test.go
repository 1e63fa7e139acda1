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

func TestTheManualsCommandsRun(t *testing.T) {
	root, pages := manual(t)
	ran := 0
	for path, page := range pages {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := os.Symlink(root+"/testdata", "testdata"); err != nil {
				t.Skip("links cannot be made here:", err)
			}
			for _, block := range shellBlock.FindAllStringSubmatch(strings.ReplaceAll(page, "\\\n", ""), -1) {
				for _, command := range ownCommand.FindAllStringSubmatch(block[1], -1) {
					args := shellWord.FindAllString(command[1], -1)
					for i := range args {
						args[i] = strings.Trim(args[i], "'")
					}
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
	if ran < 20 {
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
