#!/bin/sh
# Records one log of known events in every format. Run it as a user other than root:
#   record.sh BINDIR OUTDIR TIMEZONE PREFIX
set -eu
PATH=$1:$PATH out=$2
work=$(mktemp -d)
trap 'pg_ctl -s -m immediate stop 2>/dev/null || true; rm -r "$work"' EXIT
export PGDATA="$work/data" PGHOST="$work" PGUSER=bench PGDATABASE=postgres
cd "$work"
initdb -U bench -E UTF8 --locale=C --no-sync >/dev/null
formats=stderr,csvlog
[ "$(cat "$PGDATA/PG_VERSION")" -lt 15 ] || formats=$formats,jsonlog
cat >>"$PGDATA/postgresql.conf" <<END
listen_addresses = ''
unix_socket_directories = '$work'
logging_collector = on
log_destination = '$formats'
log_filename = 'postgresql.log'
log_timezone = '$3'
log_line_prefix = '$4'
log_checkpoints = on
log_lock_waits = on
log_temp_files = 0
log_autovacuum_min_duration = -1
autovacuum_naptime = 1
deadlock_timeout = 200ms
END
sql() { psql -Xq "$@" >/dev/null 2>&1 || true; }
timed='-c log_min_duration_statement=0'
pg_ctl -s -l start.txt start
sql -c 'create table t (id int primary key, n int) with (log_autovacuum_min_duration = 0)' -c 'insert into t select g, 0 from generate_series(1, 2000) g'
sql -c 'delete from t where id > 100'
sleep 3

# Two executions in each protocol, timed in each of the two ways: twelve in all.
printf '\\set n random(-9, -1)\nUPDATE t SET n = n + :n\n  WHERE id IN (1, 2, 3);\n' >script.sql
for how in "$timed" '-c log_statement=all -c log_duration=on'; do
	for protocol in simple extended prepared; do
		PGOPTIONS=$how pgbench -n -t2 -M $protocol -f script.sql >/dev/null
	done
done
for format in text json yaml xml; do
	PGOPTIONS="$timed -c session_preload_libraries=auto_explain -c auto_explain.log_min_duration=0 -c auto_explain.log_format=$format" \
		sql -c "select count(*)
from t where n < 5 and 'a\"b' <> '$format'"
done
PGOPTIONS=$timed sql -c 'vacuum t' -c 'select pg_sleep(1.1)'
PGOPTIONS='-c work_mem=64kB -c jit=off' sql -c 'select count(*) from generate_series(1, 10000)'
sql -c 'select 1/0' -c "alter role bench password 'hunter2' 'hunter2'"

# A wait that ends with the lock, one that is cancelled, and a deadlock.
sql -c 'begin' -c 'lock table t' -c 'select pg_sleep(1.5)' &
sleep 0.4
PGOPTIONS='-c lock_timeout=500ms' sql -c 'select * from t' &
sql -c 'update t set n = 1 where id = 1'
wait
sql -c 'select pg_advisory_lock(1)' -c 'select pg_sleep(0.6)' -c 'select pg_advisory_lock(2)' &
sql -c 'select pg_advisory_lock(2)' -c 'select pg_sleep(1.2)' -c 'select pg_advisory_lock(1)'
wait

sql -c 'checkpoint' -c "alter system set work_mem = '8MB'" -c 'select pg_reload_conf()'
sleep 0.3
pg_ctl -s -l start.txt -m fast restart
# shellcheck disable=SC2016 # the server's shell expands it
sql -c 'copy (select pg_backend_pid()) to program $$read pid; kill -9 $pid$$'
sleep 1
until pg_isready -q; do sleep 0.2; done
for file in "$PGDATA"/log/*; do
	sed "s|$work|/run/postgresql|g" "$file" >"$out/${file##*/}"
done
