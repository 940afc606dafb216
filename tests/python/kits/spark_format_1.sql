-- A Spark warehouse of sink format 1, whose one run published the tables `one` and `two` of the project `other`.
create schema quality;
create table quality.format using parquet as select 1 as version;
create table quality.run_states (
    run_id string, started_at timestamp_ntz, finished_at timestamp_ntz, status string, error string, note string,
    command string, project string, engine string, settings string, code_hash string, rules_hash string,
    git_commit string, versions string
) using parquet;
create view quality.runs as select * from quality.run_states
qualify row_number() over (partition by run_id order by status = 'running', finished_at desc) = 1;
create view quality.live as select 'release_111111111111' as release, true as settled;
create table quality.checks (
    run_id string, table_name string, rule string, kind string, column_name string, severity string, status string,
    failed_rows bigint, total_rows bigint, detail string, critical boolean, description string
) using parquet;
create table quality.datasets (
    run_id string, name string, role string, rows bigint, digest string, path string, size bigint, checksum string,
    form string, version string, key_columns string, amount_columns string, amount_by string, month_columns string,
    rejects_of string
) using parquet;
create table quality.nodes (
    run_id string, name string, kind string, status string, seconds double, path string, database_name string,
    schema_name string, parents string, rules_of string, key_columns string, feeds string, description string,
    source_hash string, compiled_hash string
) using parquet;
create table quality.failures (
    run_id string, table_name string, rule string, column_name string, found string, row_key string,
    source_file string, source_line bigint, row_data string
) using parquet;
create table quality.rejects (
    run_id string, table_name string, failed_rules string, amount decimal(18, 2), row_key string, source_file string,
    source_line bigint, row_data string
) using parquet;
create table quality.releases (
    sequence bigint, happened_at timestamp_ntz, event string, run_id string, schema_name string
) using parquet;

insert into quality.run_states values (
    '11111111-1111-1111-1111-111111111111', timestamp_ntz '2020-01-01 03:00:00', timestamp_ntz '2020-01-01 03:01:00',
    'published', null, null, 'build', 'other', 'spark', '{}', 'a', 'b', null, '{}'
);
insert into quality.datasets (run_id, name, role, rows, digest, form, key_columns, amount_columns, amount_by, month_columns)
select '11111111-1111-1111-1111-111111111111', name, 'output', 1, 'c', '{"columns": {"v": "int"}}', '[]', '[]', '[]', '[]'
from values ('one'), ('two') as tables (name);
insert into quality.nodes (run_id, name, kind, status, seconds, schema_name, parents, key_columns)
select '11111111-1111-1111-1111-111111111111', name, 'model', 'success', 1, 'candidate', '[]', '[]'
from values ('one'), ('two') as tables (name);
insert into quality.releases values (
    1, timestamp_ntz '2020-01-01 03:01:00', 'published', '11111111-1111-1111-1111-111111111111', 'release_111111111111'
);

create schema release_111111111111;
create table release_111111111111.one using parquet as select 1 as v;
create table release_111111111111.two using parquet as select 1 as v;
create schema published;
create view published.one as select * from release_111111111111.one;
create view published.two as select * from release_111111111111.two
