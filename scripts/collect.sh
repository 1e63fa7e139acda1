#!/bin/sh
# Runs pgbench on two variants in interleaved order, and saves each run in the
# layout that "pgverdict compare DIR" reads. It is for machines that have only
# psql and pgbench; "pgverdict collect" does more.
set -eu

usage() {
	cat <<'EOF'
usage: collect.sh -o DIR [OPTION...] -- PGBENCH-OPTION...

  -o DIR        where to save the runs; it must not exist yet
  -n RUNS       runs of each variant (default 5)
  -a CONNINFO   the baseline's connection string (default: libpq's own)
  -b CONNINFO   the candidate's, in full (default: the same as -a)
  -A OPTIONS    pgbench options for the baseline only, split at spaces
  -B OPTIONS    pgbench options for the candidate only
  -N NAME       the candidate's folder (default patched); the baseline's is base

Name the server and the database in -a and -b, not among pgbench's options.

  collect.sh -o results -a port=5432 -b port=5433 -- -S -c4 -T30
  collect.sh -o results -B '-M prepared' -N prepared -- -S -c4 -T30
EOF
}

fail() {
	echo "collect.sh: $1" >&2
	exit 2
}

out='' runs=5 base_conn='' new_conn='' base_options='' new_options='' new_name=patched
[ "${1-}" != --help ] || set -- -h
while getopts o:n:a:b:A:B:N:h option; do
	case $option in
	o) out=$OPTARG ;;
	n) runs=$OPTARG ;;
	a) base_conn=$OPTARG ;;
	b) new_conn=$OPTARG ;;
	A) base_options=$OPTARG ;;
	B) new_options=$OPTARG ;;
	N) new_name=$OPTARG ;;
	h) usage && exit ;;
	*) usage >&2 && exit 2 ;;
	esac
done
shift $((OPTIND - 1))
new_conn=${new_conn:-$base_conn}

[ -n "$out" ] || { usage >&2 && exit 2; }
[ ! -e "$out" ] || fail "$out exists; remove it or name another folder, so that old runs are not mixed with these"
[ "$runs" -ge 1 ] 2>/dev/null || fail "-n needs a number of runs, not '$runs'"
case $new_name in base | '' | */*) fail "-N needs a plain name other than base" ;; esac

# psql would not follow pgbench there, and would save another server's I/O and settings.
refuse() { fail "give '$1' as part of -a or -b instead, as in -a 'port=5433 dbname=bench'"; }

# read_options OPTION... reads them as pgbench does, in clusters and shortened, and sets vacuum to none, some or all.
read_options() {
	vacuum=some is_value=
	for word; do
		[ -z "$is_value" ] || { is_value= && continue; }
		case $word in
		--ho* | --po* | --us* | --db*) refuse "$word" ;;
		--n | --no | --no-*) vacuum=none ;;
		--va*) [ $vacuum = none ] || vacuum=all ;;
		--*) ;;
		-*)
			letters=${word#-}
			while [ -n "$letters" ]; do
				case $letters in
				[hpUd]*) refuse "$word" ;;
				[bcDfFIjLMPRstT]) is_value=yes ;;
				[bcDfFIjLMPRstT]*) break ;;
				n*) vacuum=none ;;
				v*) [ $vacuum = none ] || vacuum=all ;;
				esac
				letters=${letters#?}
			done
			;;
		esac
	done
}

set -f
for own in "$base_options" "$new_options"; do
	# shellcheck disable=SC2086 # $own is several options
	read_options "$@" $own
done

# query CONNINFO OPTION SQL
query() { psql -X -q -v ON_ERROR_STOP=1 -d "$1" "$2" -c "$3"; }

# snapshot CONNINFO FOLDER before|after
snapshot() {
	for view in pg_stat_io pg_stat_io_histogram; do
		exists=$(query "$1" -At "select to_regclass('$view') is not null")
		if [ "$exists" = t ]; then
			query "$1" --csv "select now() as ts, * from $view" >"$2/$view.$3.csv"
		fi
	done
}

# await_backends CONNINFO SINCE
# A server process reports its I/O as it exits, a moment after pgbench has. This psql
# has pgbench's application_name, whether that is ours or the connection string's.
await_backends() {
	for _ in 1 2 3 4 5 6 7 8 9 10; do
		left=$(PGAPPNAME="collect-$$" psql -XqAt -v ON_ERROR_STOP=1 -d "$1" -c "select count(*) from pg_stat_activity
			where application_name = current_setting('application_name') and pid <> pg_backend_pid()
			and extract(epoch from backend_start) > $2")
		[ "$left" != 0 ] || return 0
		sleep 1
	done
	fail "pgbench's server processes have not exited after 10 s"
}

# run CONNINFO OWN-OPTIONS FOLDER PGBENCH-OPTION...
run() {
	conn=$1 own=$2 folder=$3
	shift 3
	echo "$folder" >&2
	mkdir -p "$folder"
	# Paths, commands and connection strings say little, and may be private.
	query "$conn" --csv "select name, setting, unit from pg_settings
		where name !~ '(file|directory|directories|_command|conninfo)\$' order by 1" >"$folder/settings.csv"
	began=$(query "$conn" -At 'select extract(epoch from now())')
	# pgbench's start-up vacuum goes before the first snapshot, with a script that does nothing.
	# shellcheck disable=SC2086 # $own is several options
	read_options "$@" $own
	if [ $vacuum != none ]; then
		[ $vacuum = all ] && depth=-vt1 || depth=-t1
		said=$(printf '%s\n' '\set done 1' | PGAPPNAME="collect-$$" pgbench $depth -f - "$conn" 2>&1) || fail "pgbench failed in $folder:
$said"
		await_backends "$conn" "$began"
	fi
	snapshot "$conn" "$folder" before
	# shellcheck disable=SC2086 # $own is several options
	PGAPPNAME="collect-$$" pgbench "$@" $own --no-vacuum --log --log-prefix="$folder/pgbench_log" "$conn" >"$folder/pgbench.txt" 2>&1 ||
		fail "pgbench failed in $folder:
$(grep -v '^progress: ' "$folder/pgbench.txt" | tail -n 30)"
	await_backends "$conn" "$began"
	snapshot "$conn" "$folder" after
}

for program in psql pgbench; do
	command -v $program >/dev/null || fail "$program is not on PATH"
done
query "$base_conn" -At 'select 1' >/dev/null || fail "psql failed on the baseline's connection (-a), for the reason above"
query "$new_conn" -At 'select 1' >/dev/null || fail "psql failed on the candidate's connection (-b), for the reason above"

# A mistake shows in the warm-up. It leaves nothing behind, so that the mended command can run.
trap 'rm -rf "$out/warm-up"; rmdir "$out"' EXIT
trap 'exit 130' INT TERM
run "$base_conn" "$base_options" "$out/warm-up/base" "$@"
run "$new_conn" "$new_options" "$out/warm-up/$new_name" "$@"
rm -r "$out/warm-up"
trap - EXIT INT TERM

# In the order A B, B A, A B, ..., a drift of the machine falls on both alike.
i=1
while [ "$i" -le "$runs" ]; do
	[ $((i % 2)) = 1 ] || run "$new_conn" "$new_options" "$out/$new_name/run$i" "$@"
	run "$base_conn" "$base_options" "$out/base/run$i" "$@"
	[ $((i % 2)) = 0 ] || run "$new_conn" "$new_options" "$out/$new_name/run$i" "$@"
	i=$((i + 1))
done
echo "Done. Next: pgverdict compare $out -o report.html" >&2
