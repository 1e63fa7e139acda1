package stored

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/measure"
)

// checkNumbers refuses a number that is null or missing, as in {"value": null},
// which encoding/json would silently make a 0.
func checkNumbers(fields map[string]json.RawMessage) error {
	for list := range reflect.TypeFor[measure.Set]().Fields() {
		name := list.Tag.Get("json")
		var value any
		if raw, present := fields[name]; present && name != "notes" { // a note's line may be null
			if err := json.Unmarshal(raw, &value); err != nil {
				return err
			}
		}
		if path := missingNumber(value, list.Type); path != "" {
			return fmt.Errorf("%s%s is null or missing, where a number must be", name, strings.TrimSuffix(path, "."))
		}
	}
	return nil
}

// missingNumber walks decoded JSON along its Go type. It returns the path of the
// first missing number, such as "[0].runs[2].value.", or "".
func missingNumber(value any, t reflect.Type) string {
	object, _ := value.(map[string]any)
	switch t.Kind() {
	case reflect.Int, reflect.Int64, reflect.Float64:
		if value == nil {
			return "."
		}
	case reflect.Pointer:
		if value != nil {
			return missingNumber(value, t.Elem())
		}
	case reflect.Slice:
		items, _ := value.([]any)
		for i, item := range items {
			if path := missingNumber(item, t.Elem()); path != "" {
				return fmt.Sprintf("[%d]%s", i, path)
			}
		}
	case reflect.Map:
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if path := missingNumber(object[key], t.Elem()); path != "" {
				return "." + key + path
			}
		}
	case reflect.Struct:
		return missingField(object, t)
	default:
	}
	return ""
}

func missingField(object map[string]any, t reflect.Type) string {
	bounds, bounded := object["bounds"].(map[string]any)
	for _, field := range reflect.VisibleFields(t) {
		name, optional := strings.CutSuffix(field.Tag.Get("json"), ",omitempty")
		value, present := object[name]
		onlyLowerLimit := name == "value" && bounded && bounds["high"] == nil
		if field.Anonymous || optional && !present || onlyLowerLimit {
			continue
		}
		if path := missingNumber(value, field.Type); path != "" {
			return "." + name + path
		}
	}
	return ""
}
