package text

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

var (
	fence      = regexp.MustCompile("^\\s*(```+[\\w+ -]*|~~~[\\w-]*|</?(pre|code|details)>(</?(pre|code)>)?)\\s*$")
	tag        = regexp.MustCompile(`^(<details>)?<(pre|code|summary|p)>(<code>)?|(</code>)?(</(pre|code|summary|p)>|<br ?/?>)\s*$`)
	strong     = regexp.MustCompile(`\*{2,3}([^*\s|](?:[^*|]*[^*\s|])?)\*{2,3}`)
	emphasised = regexp.MustCompile(`^(\s*)(?:\*([^*\s](?:[^*]*[^*\s])?)\*|_{1,3}([^_\s](?:.*[^_\s])?)_{1,3})(:?)\s*$`)
	// link has the text of a link or of an image for its group, and styling the text of a cell between tags that only stress it.
	link    = regexp.MustCompile(`!?\[([^\[\]]*)\]\((?:https?://|[./#])[^()\s]*\)`)
	styling = regexp.MustCompile(`<(?:b|strong|i|em|code)>([^<>]*)</(?:b|strong|i|em|code)>`)
	// spanEdge matches the marks of an emphasis that goes over several lines.
	spanEdge      = regexp.MustCompile(`^[_*]{1,3}\b|^_{1,3}|[_*]{1,3}\s*$`)
	markdownRule  = regexp.MustCompile(`^\s*\|?( *:?-+:? *\|)+( *:?-+:? *)?\s*$`)
	inlineCode    = regexp.MustCompile("`+([^`]+)`+")
	escaped       = regexp.MustCompile(`\\([_*\[\]()<>#+=~-])|(\d)\\(\.)`)
	bullet        = regexp.MustCompile(`^\s*([-*•]|\d{1,3}[.)]) +`)
	markdownSigns = regexp.AnyOf("`", "*", `\`, "<", "~", "]")
	tagSigns      = regexp.AnyOf("<de", "<p", "<co", "<su", "</", "<br")
	bareFigure    = regexp.MustCompile(`^\d[\d.,]* ?(?i:[mµu]?s|tps)?\s*$`)
)

// stripMarkdown removes fences, emphasis, links, escapes and the bullets before
// results. Headings and the borders of tables stay.
//
//	**master:**          master:
//	* `Time: 41.0 ms`    Time: 41.0 ms
//	io\_method=sync      io_method=sync
func (d *Doc) stripMarkdown() {
	inScript := false
	for i := range d.Lines {
		d.Markdown = d.Markdown || showsMarkdown(d.Lines[i].Text)
		line := withoutMarkdown(d.Lines[i].Text)
		// pgbench itself lists the figures of each script behind dashes.
		start := strings.TrimLeft(line, " \t")
		inScript = strings.HasPrefix(start, "SQL script ") || inScript && start != "" && !strings.HasPrefix(start, "tps")
		if !inScript && !strings.HasPrefix(line, " - ") && mayBeBullet(start) {
			line = withoutBullet(line)
		}
		d.Lines[i].Text = line
	}
}

// showsMarkdown knows the marks that no program prints: a fence, and the rule of a table without crosses.
func showsMarkdown(line string) bool {
	return strings.HasPrefix(line, "```") || strings.Contains(line, "|") && markdownRule.MatchString(line)
}

func withoutMarkdown(line string) string {
	if !markdownSigns.MatchString(line) && !strings.HasPrefix(line, "_") && !strings.HasSuffix(line, "_") {
		return line
	}
	if fence.MatchString(line) {
		return ""
	}
	if rest, found := strings.CutSuffix(line, `\`); found && !strings.HasSuffix(rest, `\`) {
		line = rest
	}
	if tagSigns.MatchString(line) {
		line = tag.ReplaceAllString(line, "")
	}
	if strings.Contains(line, "</") && strings.Contains(line, "|") {
		line = styling.ReplaceAllString(line, "$1")
	}
	if strings.Contains(line, "](") {
		line = link.ReplaceAllString(line, "$1")
	}
	if strings.Contains(line, "`") {
		line = inlineCode.ReplaceAllString(line, "$1")
	}
	if strings.Contains(line, "**") {
		line = strong.ReplaceAllString(line, "$1")
	}
	line = emphasised.ReplaceAllString(line, "$1$2$3$4")
	if mayBeProgramLine(line) && spanEdge.MatchString(line) {
		if bare := spanEdge.ReplaceAllString(line, ""); programLine.MatchString(bare) {
			line = bare
		}
	}
	if strings.Contains(line, `\`) {
		line = escaped.ReplaceAllString(line, "$1$2$3")
	}
	return line
}

func mayBeBullet(start string) bool {
	mark, _, found := strings.Cut(start[:min(len(start), 5)], " ")
	return found && (mark == "-" || mark == "*" || mark == "•" || strings.HasSuffix(mark, ".") || strings.HasSuffix(mark, ")"))
}

// withoutBullet makes "41.0 ms" of "- 41.0 ms" and "tps = 812" of "2. tps = 812".
// Other items, such as those of prose and of YAML plans, keep their bullets.
func withoutBullet(line string) string {
	rest := line[len(bullet.FindString(line)):]
	rest = emphasised.ReplaceAllString(rest, "$2$3$4")
	if programLine.MatchString(rest) || bareFigure.MatchString(rest) {
		return rest
	}
	return line
}
