package phrase

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

var longHash = regexp.MustCompile(`^([0-9a-fA-F]{10})[0-9a-fA-F]{3,}([-+].*)?$`)

// shortCommit cuts a long hash to ten digits, and keeps a suffix such as "-dirty".
func shortCommit(commit string) string { return longHash.ReplaceAllString(commit, "$1$2") }

func shortCommits(commits []string) string { return Listed(group.Map(commits, shortCommit), 3) }

// PointName names a point of a history, which may itself be one of its commits.
func PointName(at string, commits []string) string {
	if slices.Contains(commits, at) {
		return shortCommit(at)
	}
	return at
}

// PointAndCommits writes "2026-03-02 (commit 5f3a9c1b20)".
func PointAndCommits(at string, commits []string) string {
	if len(commits) == 0 || slices.Contains(commits, at) {
		return PointName(at, commits)
	}
	return at + " (" + Agree(len(commits), "commit ", "commits ") + shortCommits(commits) + ")"
}

// CommitRange writes "from commit 5f3a9c1 to b20e7d4", or nothing if neither side is known.
func CommitRange(before, after []string) string {
	switch {
	case len(before)+len(after) == 0:
		return ""
	case len(before) == 0:
		return "from an unknown commit to " + shortCommits(after)
	}
	from := Agree(len(before), "commit ", "commits ") + shortCommits(before)
	switch {
	case len(after) == 0:
		return "from " + from + " to an unknown one"
	case slices.Equal(before, after):
		return "both at " + from
	}
	return "from " + from + " to " + shortCommits(after)
}
