package schema_test

import (
	"reflect"
	"testing"

	"github.com/tandem/tandem/internal/schema"
	"github.com/tandem/tandem/motion"
)

func TestAQuatBlendsAsARotationUnasked(t *testing.T) {
	layout, err := schema.Of(reflect.TypeFor[struct{ Facing motion.Quat }]())
	if err != nil || layout.Fields[3].Blend != schema.Rotation {
		t.Errorf("got %+v, %v", layout, err)
	}
}
