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
		if element := value.Type().Elem(); element.Kind() == reflect.Struct && value.Len() > 0 && holdsLists(element) {
			for i := range value.Len() {
				fill(value.Index(i))
			}
		}
	default:
	}
}

// holdsLists spares fill the long lists of plain figures.
func holdsLists(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer:
		return holdsLists(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if holdsLists(t.Field(i).Type) {
				return true
			}
		}
		return false
	default:
		return t.Kind() == reflect.Map || t.Kind() == reflect.Slice
	}
}
