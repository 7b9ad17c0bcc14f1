package api

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/cborjson"
)

var callable = sync.OnceValue(functions)

func FlatCall(name, arguments string) (string, error) {
	function, known := callable()[name]
	if !known {
		return "", badRequest("there is no function %q; name one of tandem.h without its tandem_", name)
	}
	f := reflect.ValueOf(function)
	var given []json.RawMessage
	if err := json.Unmarshal([]byte(arguments), &given); err != nil {
		return "", badRequest("the arguments are not a JSON list: %v", err)
	} else if len(given) > f.Type().NumIn() {
		return "", badRequest("%s takes %d arguments, not %d", name, f.Type().NumIn(), len(given))
	}
	var call Call
	defer call.End()
	args := make([]reflect.Value, f.Type().NumIn())
	for i := range args {
		text := json.RawMessage(nil)
		if i < len(given) {
			text = given[i]
		}
		args[i] = reflect.New(f.Type().In(i)).Elem()
		if err := call.fill(args[i], text); err != nil {
			return "", fmt.Errorf("argument %d of %s: %w", i+1, name, err)
		}
	}
	results := f.Call(args)
	last := len(results) - 1
	switch err, _ := results[last].Interface().(error); {
	case err != nil:
		return "", err
	case last == 0:
		return "true", nil
	case last == 1:
		return string(appendJSON(nil, results[0])), nil
	}
	return string(appendList(nil, last, func(i int) reflect.Value { return results[i] })), nil
}

// fill reads an argument from JSON, or from nothing.
func (c *Call) fill(to reflect.Value, text json.RawMessage) (err error) {
	// An engine that has only doubles may write 3 as 3.0, and true as 1.
	x, notNumber := strconv.ParseFloat(string(text), 64)
	if r, ok := to.Interface().(Resource); ok {
		if r, err = c.use(Handle(whole(x)), r.kind()); err == nil {
			to.Set(reflect.ValueOf(r))
		}
		return err
	}
	switch target := to.Addr().Interface().(type) {
	case *Value:
		if text != nil {
			*target = Value{Type: ValueJSON, Data: text}
		}
		return nil
	case *time.Duration:
		if notNumber == nil {
			*target, err = Duration("the time", x)
			return err
		}
	}
	switch kind := to.Kind(); {
	case text == nil:
		return nil
	case kind == reflect.Struct:
		return c.fillStruct(to, text)
	case kind == reflect.Slice && to.Type() != reflect.TypeFor[[]byte]():
		var items []json.RawMessage
		err = json.Unmarshal(text, &items)
		to.Set(reflect.MakeSlice(to.Type(), len(items), len(items)))
		for i := 0; err == nil && i < len(items); i++ {
			err = c.fill(to.Index(i), items[i])
		}
		return err
	case notNumber == nil && kind == reflect.Bool:
		text = strconv.AppendBool(nil, x != 0)
	case notNumber == nil && x == math.Trunc(x) && math.Abs(x) <= 1<<53:
		text = strconv.AppendInt(nil, int64(x), 10)
	}
	return json.Unmarshal(text, to.Addr().Interface())
}

func (c *Call) fillStruct(to reflect.Value, text json.RawMessage) error {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(text, &members); err != nil {
		return badRequest("%.40s is not a JSON object", text)
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		field := fieldNamed(to, name)
		if !field.IsValid() {
			return badRequest("there is no field %q", name)
		}
		if err := c.fill(field, members[name]); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func fieldNamed(of reflect.Value, name string) reflect.Value {
	for field, v := range of.Fields() {
		if field.Tag.Get("c") == name {
			return v
		}
	}
	return reflect.Value{}
}

func appendJSON(b []byte, v reflect.Value) []byte {
	switch typed := v.Interface().(type) {
	case Value:
		text, _ := ValueToJSON(typed) // a result's value can always be shown
		return append(b, text...)
	case time.Duration:
		return cborjson.AppendFloat(b, typed.Seconds())
	case float64:
		return cborjson.AppendFloat(b, typed)
	case string:
		return cborjson.AppendString(b, typed)
	case []byte:
		return appendJSON(b, reflect.ValueOf(Value{Type: ValueBytes, Data: typed}))
	}
	switch v.Kind() {
	case reflect.Slice:
		return appendList(b, v.Len(), v.Index)
	case reflect.Struct:
		before := byte('{')
		for field, member := range v.Fields() {
			b, before = appendJSON(fmt.Appendf(b, "%c%q:", before, field.Tag.Get("c")), member), ','
		}
		return append(b, '}')
	}
	return fmt.Append(b, v)
}

func appendList(b []byte, count int, item func(int) reflect.Value) []byte {
	b = append(b, '[')
	for i := range count {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendJSON(b, item(i))
	}
	return append(b, ']')
}
