package sql

import (
	"strings"
	"sync"
)

// The sets are built on first use, since most runs of the program never read a query.
var (
	functions = lazySet(aggregateFunctions, windowFunctions, numberFunctions, textFunctions, timeFunctions,
		jsonFunctions, arrayFunctions, rangeFunctions, searchFunctions, networkFunctions, conversionFunctions,
		catalogFunctions, volatileFunctions, functionsSince16, functionsSince17, functionsSince18)
	operators = lazySet(operatorNames)
	types     = lazySet(typeNames)
)

// A function belongs here if every overload of it in pg_catalog only computes a value, or reads the
// catalog. It must not run a query that it is given as text, as ts_stat and query_to_xml do.
const (
	aggregateFunctions = `
		array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count covar_pop covar_samp every max min mode
		percentile_cont percentile_disc range_agg range_intersect_agg regr_avgx regr_avgy regr_count
		regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy stddev stddev_pop stddev_samp string_agg
		sum var_pop var_samp variance`

	windowFunctions = `
		cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number`

	numberFunctions = `
		abs acos acosd acosh asin asind asinh atan atan2 atan2d atand atanh cbrt ceil ceiling cos cosd cosh cot
		cotd degrees div exp factorial floor gcd lcm ln log log10 min_scale mod pi pow power radians round scale
		sign sin sind sinh sqrt tan tand tanh trim_scale trunc width_bucket`

	// The parser turns LIKE … ESCAPE, SIMILAR TO and IS NORMALIZED into calls of some of these.
	textFunctions = `
		ascii bit_count bit_length btrim char_length character_length chr concat concat_ws convert_from
		convert_to decode encode format get_bit get_byte initcap is_normalized left length like_escape lower lpad
		ltrim md5 normalize octet_length overlay parse_ident position quote_ident quote_literal quote_nullable
		regexp_count regexp_instr regexp_like regexp_match regexp_matches regexp_replace regexp_split_to_array
		regexp_split_to_table regexp_substr repeat replace reverse right rpad rtrim sha224 sha256 sha384 sha512
		similar_to_escape split_part starts_with string_to_array string_to_table strpos substr substring to_ascii
		to_hex translate unistr upper`

	timeFunctions = `
		age date_bin date_part date_trunc extract isfinite justify_days justify_hours justify_interval make_date
		make_interval make_time make_timestamp make_timestamptz now overlaps statement_timestamp timezone
		transaction_timestamp`

	jsonFunctions = `
		array_to_json row_to_json to_json to_jsonb
		json_agg json_array_elements json_array_elements_text json_array_length json_build_array
		json_build_object json_each json_each_text json_extract_path json_extract_path_text json_object
		json_object_agg json_object_keys json_populate_record json_populate_recordset json_strip_nulls
		json_to_record json_to_recordset json_typeof
		jsonb_agg jsonb_array_elements jsonb_array_elements_text jsonb_array_length jsonb_build_array
		jsonb_build_object jsonb_each jsonb_each_text jsonb_exists jsonb_exists_all jsonb_exists_any
		jsonb_extract_path jsonb_extract_path_text jsonb_insert jsonb_object jsonb_object_agg jsonb_object_keys
		jsonb_path_exists jsonb_path_match jsonb_path_query jsonb_path_query_array jsonb_path_query_first
		jsonb_populate_record jsonb_populate_recordset jsonb_pretty jsonb_set jsonb_set_lax jsonb_strip_nulls
		jsonb_to_record jsonb_to_recordset jsonb_typeof`

	arrayFunctions = `
		array_append array_cat array_dims array_fill array_length array_lower array_ndims array_position
		array_positions array_prepend array_remove array_replace array_to_string array_upper cardinality
		generate_series generate_subscripts num_nonnulls num_nulls trim_array unnest`

	rangeFunctions = `
		daterange int4range int8range isempty lower_inc lower_inf numrange range_merge tsrange tstzrange
		upper_inc upper_inf`

	searchFunctions = `
		phraseto_tsquery plainto_tsquery setweight to_tsquery to_tsvector ts_headline ts_rank ts_rank_cd
		tsvector_to_array websearch_to_tsquery`

	networkFunctions = `abbrev broadcast family host hostmask masklen netmask network set_masklen`

	conversionFunctions = `
		bool date float4 float8 int2 int4 int8 point text timestamptz to_char to_date to_number to_timestamp`

	catalogFunctions = `
		col_description current_database current_schema current_schemas current_setting format_type
		has_column_privilege has_database_privilege has_schema_privilege has_table_privilege obj_description
		pg_backend_pid pg_collation_for pg_column_size pg_encoding_to_char pg_get_constraintdef pg_get_expr
		pg_get_function_arguments pg_get_function_result pg_get_functiondef pg_get_indexdef
		pg_get_serial_sequence pg_get_triggerdef pg_get_userbyid pg_get_viewdef pg_has_role
		pg_postmaster_start_time pg_size_bytes pg_size_pretty pg_table_is_visible pg_typeof to_regclass version`

	// PostgreSQL marks these volatile because their results vary, and not because they change anything.
	volatileFunctions = `
		clock_timestamp gen_random_uuid pg_blocking_pids pg_database_size pg_indexes_size pg_is_in_recovery
		pg_relation_size pg_table_size pg_total_relation_size random timeofday`

	functionsSince16 = `any_value date_add date_subtract erf erfc pg_input_is_valid system_user`
	functionsSince17 = `to_bin to_oct uuid_extract_timestamp uuid_extract_version`
	functionsSince18 = `array_reverse array_sort casefold crc32 crc32c`
)

const operatorNames = `
	= <> < > <= >= + - * / % ^ |/ ||/ @ & | # ~ << >> <<= >>= || && @> <@ &< &> -|- <-> ^@
	~~ ~~* !~~ !~~* ~* !~ !~* -> ->> #> #>> #- ? ?| ?& @? @@ !!`

// These are the names in pg_type. The parser turns spellings such as "double precision" into them.
const typeNames = `
	bool int2 int4 int8 float4 float8 numeric money text varchar bpchar char name bytea bit varbit uuid
	date time timetz timestamp timestamptz interval json jsonb jsonpath inet cidr macaddr point
	tsvector tsquery int4range int8range numrange daterange tsrange tstzrange
	oid regclass regconfig regnamespace regproc regprocedure regrole regtype`

func lazySet(lists ...string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for name := range strings.FieldsSeq(strings.Join(lists, " ")) {
			set[name] = true
		}
		return set
	})
}
