-- No release has pg_stat_io_histogram, so this stands in for it. Its counts are
-- real: probe() reads one random block of pgbench_accounts from the operating
-- system, and counts how long that took. Sequences count without locks.
create extension pg_prewarm;

do $$ begin
  for bucket in 0..15 loop
    execute format('create unlogged sequence read_bucket_%s', bucket);
  end loop;
end $$;

create function probe() returns bigint language plpgsql as $$
declare
  block bigint := floor(random() * (pg_relation_size('pgbench_accounts') / 8192));
  started timestamptz := clock_timestamp();
  micros numeric;
begin
  perform pg_prewarm('pgbench_accounts', 'read', 'main', block, block);
  micros := greatest(4, extract(epoch from clock_timestamp() - started) * 1e6);
  return nextval('read_bucket_' || least(15, floor(log(2, micros))::int - 2));
end $$;

create view pg_stat_io_histogram as
select 'client backend' as backend_type, 'relation' as object, 'normal' as context, 'read' as io_type,
       int4range(case when bucket > 0 then 4 << bucket else 0 end, case when bucket < 15 then 8 << bucket end) as bucket_latency_us,
       coalesce(pg_sequence_last_value(('read_bucket_' || bucket)::regclass), 0) as bucket_count
from generate_series(0, 15) as bucket;
