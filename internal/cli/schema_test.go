package cli_test

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
)

const schemaFile = "../../docs/result.schema.json"

// strictSchema is the published one, but for refusing the fields that it does not describe.
func strictSchema(t *testing.T) *jsonschema.Schema {
	data, err := os.ReadFile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	schema := decodedAs[map[string]any](t, data)
	schema["additionalProperties"] = false
	for _, definition := range schema["$defs"].(map[string]any) {
		definition.(map[string]any)["additionalProperties"] = false
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("result.schema.json", schema); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("result.schema.json")
}

func TestTheSchemaDescribesAllThatEveryCommandWrites(t *testing.T) {
	if *update {
		writeSchema(t)
	}
	schema, history := strictSchema(t), t.TempDir()+"/history.csv"
	putFile(t, history, []byte(nightlyTable("date", night)))
	documents := [][]byte{schemaOne(t)}
	for _, command := range []string{
		"report @pgbench", "report @histogram/clean-slow.csv @pg_stat_io/pg18-series.csv", "inspect @psql", "report @pgbench-log",
		"compare @experiments/prepared-vs-simple --base simple", "compare @verdicts/by-query", "compare @verdicts/outlier_base.txt @verdicts/outlier_patch.txt",
		"compare @experiments/io-method-sweep --base sync", "check @verdicts/other-load --limit tps>=1", "check @schema1/comparison.json#master @verdicts/tps_patch.txt",
		"trend " + history, "compare " + history + " " + history + " --x date",
	} {
		documents = append(documents, documentOf(t, strings.Fields(strings.ReplaceAll(command, "@", storedData))...))
	}
	for i, document := range documents {
		if err := schema.Validate(decodedAs[any](t, document)); err != nil {
			t.Errorf("document %d (after adding a field, run this test with -update): %.1500v", i, err)
		}
	}
	if schema.Validate(decodedAs[any](t, bytes.Replace(documents[0], []byte(`"metric"`), []byte(`"novel": 1, "metric"`), 1))) == nil {
		t.Error("a field that the schema lacks went unnoticed")
	}
}

type node = map[string]any

// writeSchema keeps the lists of required fields that are published: a field
// that is added later is absent from older files.
func writeSchema(t *testing.T) {
	definitions := node{}
	schemaOf(reflect.TypeFor[compare.Result](), definitions)
	properties := func(name string) node { return definitions[name].(node)["properties"].(node) }
	properties("Sample")["value"], properties("Note")["source"], properties("Note")["line"] = orNull("number"), orNull("string"), orNull("integer")
	properties("Result")["schema"], properties("Result")["generator"] = node{"const": 1}, node{"const": "pgverdict"}
	for _, counter := range measure.IOCounters() {
		properties("IO")[counter] = orNull("number")
	}
	if data, err := os.ReadFile(schemaFile); err == nil {
		published := decodedAs[node](t, data)
		definitions["Result"].(node)["required"] = published["required"]
		for name, old := range published["$defs"].(node) {
			definitions[name].(node)["required"] = old.(node)["required"]
		}
	}
	root := definitions["Result"].(node)
	delete(definitions, "Result")
	root["$schema"], root["title"], root["$defs"] = "https://json-schema.org/draft/2020-12/schema", "A result of pgverdict", definitions
	root["description"] = "json.md explains the fields. Later versions may add more."
	data, _ := json.MarshalIndent(root, "", " ")
	putFile(t, schemaFile, append(data, '\n'))
}

func orNull(kind string) node { return node{"type": []string{kind, "null"}} }

func schemaOf(t reflect.Type, definitions node) node {
	if t == reflect.TypeFor[measure.Instant]() {
		return node{"type": "string", "format": "date-time"}
	}
	switch t.Kind() {
	case reflect.Pointer:
		inner := schemaOf(t.Elem(), definitions)
		if kind, plain := inner["type"].(string); plain && len(inner) == 1 {
			return orNull(kind)
		}
		return node{"anyOf": []node{inner, {"type": "null"}}}
	case reflect.Slice, reflect.Array:
		return node{"type": "array", "items": schemaOf(t.Elem(), definitions)}
	case reflect.Map:
		return node{"type": "object", "additionalProperties": schemaOf(t.Elem(), definitions)}
	case reflect.Struct:
		properties, required := node{}, []string{}
		addFields(t, properties, &required, definitions)
		definitions[t.Name()] = node{"type": "object", "properties": properties, "required": required}
		return node{"$ref": "#/$defs/" + t.Name()}
	default:
	}
	if values := map[string]string{
		"Verdict": "regressed,improved,no change,inconclusive", "Direction": "higher,lower,neither", "Role": "primary,detail,setup",
		"Severity": "info,warning", "Outcome": "pass,fail,undecided",
	}[t.Name()]; values != "" {
		return node{"enum": strings.Split(values, ",")}
	}
	return node{"type": map[reflect.Kind]string{
		reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Int64: "integer", reflect.Float64: "number",
	}[t.Kind()]}
}

func addFields(t reflect.Type, properties node, required *[]string, definitions node) {
	for field := range t.Fields() {
		switch name, option, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "-" || !field.IsExported():
		case field.Anonymous && name == "":
			addFields(field.Type, properties, required, definitions)
		default:
			if properties[name] = schemaOf(field.Type, definitions); option == "" {
				*required = append(*required, name)
			}
		}
	}
}
