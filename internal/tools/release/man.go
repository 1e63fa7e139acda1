package main

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/pgverdict/pgverdict/internal/cli"
)

func manPages(_ string, b build) (map[string][]byte, error) {
	root := cli.Command()
	root.Use += " COMMAND"
	root.InitDefaultVersionFlag()
	files := map[string][]byte{}
	for _, command := range append(root.Commands(), root) {
		name := "man/man1/" + strings.ReplaceAll(command.CommandPath(), " ", "-") + ".1"
		var out bytes.Buffer
		header := &doc.GenManHeader{Date: &b.made, Source: "pgverdict " + b.version, Manual: "pgverdict"}
		if err := doc.GenMan(forManPage(command), header, &out); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		files[name] = out.Bytes()
	}
	return files, nil
}

var (
	indentedLines = regexp.MustCompile(`(?m)(^  .*\n?)+`)
	flagLine      = regexp.MustCompile(`(?m)^ +((?:-\w, )?--[\w-]+)( \S+)?  +(.*)$`)
)

// forManPage puts a command's flags into its description, which is Markdown, as
// a list of definitions. Cobra's own list has --where=[] for --where LABEL=VALUE.
func forManPage(command *cobra.Command) *cobra.Command {
	command.InitDefaultHelpFlag()
	usages := strings.NewReplacer("*", `\*`, "[", `\[`, "_", `\_`).Replace(command.Flags().FlagUsages())
	command.Long = indentedLines.ReplaceAllString(command.Long, "\n```\n$0\n```\n") +
		"\n\n# OPTIONS\n" + flagLine.ReplaceAllString(usages, "**$1**$2\n: $3\n")
	command.ResetFlags()
	command.Flags().BoolP("help", "h", false, "")
	command.Flags().Lookup("help").Hidden = true
	if command.HasParent() {
		// The shells under "completion" have no pages to refer to.
		command.RemoveCommand(command.Commands()...)
		command.Run = func(*cobra.Command, []string) {}
	}
	command.DisableAutoGenTag = true
	return command
}
