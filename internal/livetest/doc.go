// Package livetest holds the tests of pgverdict and scripts/collect.sh against a
// real PostgreSQL server.
package livetest
