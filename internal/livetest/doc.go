// Package livetest holds the test of pgverdict and scripts/collect.sh against a
// real PostgreSQL server.
package livetest
