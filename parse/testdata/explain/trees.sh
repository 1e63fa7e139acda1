#!/bin/sh
# Records trees-NAME.tar.gz: plans with every kind of node, each in the four formats of EXPLAIN, plain and analyzed.
#
#   trees.sh NAME CONNINFO
#
# It replaces the schema trees in that database.
set -eu
export LC_ALL=C.UTF-8 PGOPTIONS='-c search_path=trees -c client_min_messages=error'
conn=$2
out=$(mktemp -d)

psql -X -q -v ON_ERROR_STOP=1 -d "$conn" <<-'SQL'
	drop schema if exists trees cascade;
	create schema trees;
	create table owner (id int primary key, name text);
	create table ticket (id int primary key, owner int references owner, note text) with (autovacuum_enabled = off);
	create table "Odd on Name" ("a b" int);
	create table event (day int, kind int) partition by range (day);
	create table event_1 partition of event for values from (0) to (10);
	create table event_2 partition of event for values from (10) to (20);
	insert into owner select g, 'o' || g from generate_series(1, 500) g;
	insert into ticket select g, g % 500 + 1, md5(g::text) from generate_series(1, 120000) g;
	insert into event select g % 20, g % 7 from generate_series(1, 2000) g;
	create index on ticket (owner);
	create index on event (day);
	vacuum analyze owner, ticket, event, "Odd on Name";
SQL

# record NAME SETTINGS QUERY. A first run warms the cache, so that all formats count the same.
record() {
	for options in 'analyze, buffers, settings' 'analyze, verbose, buffers, timing off' 'costs off' 'verbose'; do
		for format in text json yaml xml; do
			psql -X -q -v ON_ERROR_STOP=1 -d "$conn" >"$out/$1-$(echo "$options" | tr -d , | tr ' ' _).$format" <<-SQL
				set max_parallel_workers_per_gather = 0; set jit = off; $2
				\\o /dev/null
				begin; explain analyze $3; rollback; begin;
				\\o
				explain ($options, format $format) $3;
				rollback;
			SQL
		done
	done
}

record spill "set work_mem = '64kB';" 'select note, count(*) from ticket where id < 9000 group by 1 order by 2, 1'
record joins "set work_mem = '64kB';" 'select count(*) from ticket t left join ticket u on u.note = t.note and u.id < 9000
	where t.id < 9000 and not exists (select from owner o where o.id = t.owner and o.name > t.note)'
record bitmap "set work_mem = '64kB'; set enable_seqscan = off;" 'select max(note) from ticket where owner < 300 or id = 7'
record subplans '' "with top as materialized (select id from owner order by id desc limit 3)
	select (select count(*) from ticket where owner = top.id), (select min(id) from ticket), (select 1 from owner where name = 'x, \"y\" <z>' and top.id < 0) from top"
record sets '' 'with recursive n(i) as (values (1), (2) union all select i + 1 from n where i < 5)
	select i from n except select g from generate_series(1, 3) g union select "a b" from "Odd on Name" "The Alias"'
record partitions '' 'select day, rank() over (order by day, kind) from event where kind = 3 order by day, kind limit 9'
record rollup '' 'select day, kind, count(*) from event group by rollup (day, kind)'
record parallel "set max_parallel_workers_per_gather = 2; set min_parallel_table_scan_size = 0; set parallel_setup_cost = 0; set parallel_tuple_cost = 0;
	set work_mem = '64kB'; set enable_hashagg = off;" 'select left(note, 1), count(*) from ticket join owner on owner.id = ticket.owner group by 1'
record trigger '' 'insert into ticket select -id, id, name from owner where id < 4'
record jit 'set jit = on; set jit_above_cost = 0;' 'select sum(id) from owner where id % 2 = 0'
(cd "$out" && tar -c --owner=0 --group=0 -- *) | gzip -9n >"$(dirname "$0")/trees-$1.tar.gz"
rm -r "$out"
