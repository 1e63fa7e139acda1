package explain

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

var (
	observes = regexp.MustCompile(`\b(pg_stat(io)?_\w+|pg_current_wal_\w+|pg_wal_lsn_diff|pg_settings|pg_reload_conf)\b`)
	// The utility statements about settings, after any comments.
	setsOrShows = regexp.MustCompile(`^(/\*.*?\*/ ?)*(set|reset|show|alter system)\b`)
	comment     = regexp.MustCompile(`/\*.*?\*/`)
)

// isAside reports a statement that takes the measurements or changes settings, and so is no part of the load.
//
//	select * from pg_stat_wal      aside
//	SET work_mem = $1              aside
//	update t set n = $1            load
func isAside(query string) bool {
	query = strings.ToLower(query)
	return setsOrShows.MatchString(query) || strings.Contains(query, "pg_") && observes.MatchString(comment.ReplaceAllString(query, " "))
}
