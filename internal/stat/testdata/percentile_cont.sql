-- Makes percentile_cont.jsonl, here on PostgreSQL 18:
--   psql -XAtq -f percentile_cont.sql > percentile_cont.jsonl
DO $$ BEGIN PERFORM setseed(0.42); END $$;

WITH draws AS MATERIALIZED (
    -- Every third sample is rounded to whole numbers, so that it has ties.
    SELECT n, i, round(exp(3 * random())::numeric, n % 3 * 2)::float8 AS value
    FROM generate_series(1, 30) AS n, generate_series(1, n) AS i
), asked AS (
    SELECT ARRAY[0, 0.1, 1, 25, 50, 75, 90, 95, 99, 99.9, 100]::float8[] AS percents
)
SELECT jsonb_build_object(
    'values', array_agg(value ORDER BY i),
    'percents', percents,
    'results', percentile_cont(ARRAY(SELECT p / 100 FROM unnest(percents) AS p)) WITHIN GROUP (ORDER BY value))
FROM draws, asked
GROUP BY n, percents
ORDER BY n;
