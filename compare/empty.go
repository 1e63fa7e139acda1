package compare

import "reflect"

// fillEmpty replaces nil lists and maps by empty ones, so that JSON never has
// null for a list.
func fillEmpty(result *Result) { fill(reflect.ValueOf(result).Elem()) }

func fill(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		if !value.IsNil() {
			fill(value.Elem())
		}
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Field(i); field.CanSet() {
				fill(field)
			}
		}
	case reflect.Map:
		if value.IsNil() {
			value.Set(reflect.MakeMap(value.Type()))
		}
	case reflect.Slice:
		if value.IsNil() {
			value.Set(reflect.MakeSlice(value.Type(), 0, 0))
		}
		if value.Type().Elem().Kind() == reflect.Struct {
			for i := range value.Len() {
				fill(value.Index(i))
			}
		}
	default:
	}
}
