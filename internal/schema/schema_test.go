package schema

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/tandem/tandem/internal/seeded"
)

type point struct{ X, Y float64 }

type turn struct{ X, Y, Z, W float32 }

type hero struct {
	point
	Vel    point   `net:"step=0.01,min=-50,max=50"`
	Far    float32 `net:"step=0.003"`
	Coarse float64 `net:"step=10,blend=none"`
	Aim    float64 `net:"blend=angle"`
	Turn   turn    `net:"blend=rotation,step=0.0001"`
	Slots  [2]struct {
		Count uint8 `net:"max=99"`
		Worn  bool
	}
	Health int16 `net:"blend=line"`
	Wait   time.Duration
	Seed   uint64 `net:"host"`
	Coins  uint   `net:"max=1000"`
	Small  int8
	Sprite *string `net:"-"`
}

func of[T any](t testing.TB) *Type {
	layout, err := Of(reflect.TypeFor[T]())
	if err != nil {
		t.Fatal(err)
	}
	return layout
}

func packed[T any](layout *Type, v T) []int64 {
	out := make([]int64, len(layout.Fields))
	layout.Pack(unsafe.Pointer(&v), out)
	return out
}

func TestAStructComesBackAtItsPrecision(t *testing.T) {
	layout, sprite := of[hero](t), "kept"
	sent := hero{point: point{0.3004, -7}, Vel: point{1.234, 80}, Coarse: 26, Health: -3, Wait: time.Hour, Seed: math.MaxUint64, Coins: math.MaxUint, Small: -128}
	sent.Slots[1].Count, sent.Slots[1].Worn = 200, true
	want := sent
	want.X, want.Vel, want.Coarse, want.Coins, want.Slots[1].Count, want.Sprite = 0.3, point{1.23, 50}, 30, 1000, 99, &sprite
	got := hero{Sprite: &sprite}
	layout.Unpack(packed(layout, sent), unsafe.Pointer(&got))
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if f := layout.Fields[13]; f.Path != "Slots[1].Count" || f.Max != 99 || !layout.Fields[17].Host {
		t.Errorf("the fields are\n%s", layout.Description)
	}
}

func TestAnyIntegersUnpackToAValueThatRoundingKeeps(t *testing.T) {
	layout := of[hero](t)
	integers := rapid.SliceOfN(rapid.Int64(), len(layout.Fields), len(layout.Fields))
	seeded.Check(t, func(t *rapid.T) {
		a, b := integers.Draw(t, "a"), integers.Draw(t, "b")
		var first, last, blended hero
		layout.Unpack(a, unsafe.Pointer(&first))
		layout.Unpack(b, unsafe.Pointer(&last))
		if err := layout.Check(unsafe.Pointer(&first)); err != nil {
			t.Fatal(err)
		}
		for share, want := range []hero{first, last} {
			if layout.Blend(a, b, float64(share), unsafe.Pointer(&blended)); blended != want {
				t.Fatalf("share %d gives %+v, want %+v", share, blended, want)
			}
		}
		layout.Blend(a, b, rapid.Float64Range(0.01, 0.99).Draw(t, "share"), unsafe.Pointer(&blended))
		if blended.Health < min(first.Health, last.Health) || blended.Health > max(first.Health, last.Health) || math.IsNaN(float64(blended.Turn.W)) {
			t.Fatalf("the blend is %+v", blended)
		}

		first.Far, first.X = rapid.Float32().Draw(t, "far"), rapid.Float64().Draw(t, "x")
		before := packed(layout, first)
		atOnce, row := first, make([]int64, len(before))
		layout.Round(unsafe.Pointer(&first))
		if layout.PackRounded(unsafe.Pointer(&atOnce), row); atOnce != first || !slices.Equal(row, before) {
			t.Fatalf("in one pass, %+v and %v; in two, %+v and %v", atOnce, row, first, before)
		}
		if after := packed(layout, first); !slices.Equal(before, after) {
			t.Fatalf("rounding changed %v to %v", before, after)
		}
	})
}

func TestEachFieldBlendsInItsOwnWay(t *testing.T) {
	layout := of[hero](t)
	a := hero{Aim: 2*math.Pi - 0.2, Coarse: 10, Health: 10}
	b := hero{point: point{X: 8}, Aim: 0.2, Coarse: 90, Health: 2, Small: 100, Turn: turn{Z: -math.Sqrt2 / 2, W: -math.Sqrt2 / 2}}
	var got hero
	layout.Blend(packed(layout, a), packed(layout, b), 0.25, unsafe.Pointer(&got))
	angle := 2 * math.Atan2(float64(got.Turn.Z), float64(got.Turn.W))
	if got.X != 2 || got.Coarse != 10 || got.Health != 8 || got.Small != 0 || math.Abs(got.Aim-(2*math.Pi-0.1)) > 0.001 || math.Abs(angle-math.Pi/8) > 0.001 {
		t.Errorf("a quarter of the way is %+v", got)
	}
}

func TestABadNumberIsNamed(t *testing.T) {
	layout := of[hero](t)
	for want, bad := range map[string]hero{
		"hero.point.Y is NaN":                          {point: point{Y: math.NaN()}},
		"hero.Far is +Inf":                             {Far: float32(math.Inf(1))},
		"hero.Vel.X is 51, but must be from -50 to 50": {Vel: point{X: 51}},
		"hero.Coins is 1001":                           {Coins: 1001},
	} {
		if err := layout.Check(unsafe.Pointer(&bad)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		layout.Round(unsafe.Pointer(&bad))
		if err := layout.Check(unsafe.Pointer(&bad)); err != nil {
			t.Error("once rounded:", err)
		}
	}
}

func withField(of reflect.Type, tag string) reflect.Type {
	return reflect.StructOf([]reflect.StructField{{Name: "Loot", Type: of, Tag: reflect.StructTag(tag)}})
}

func TestATypeThatCannotBeSentNamesTheField(t *testing.T) {
	for _, c := range []struct {
		value     any
		tag, want string
	}{
		{[]int{}, "", "Loot is of type []int, which cannot be sent; use an array"},
		{"", "", "Loot is of type string"},
		{map[int]int{}, "", "Loot is of type map"},
		{[2]*int{}, "", "Loot[0] is of type *int"},
		{struct{ V any }{}, "", "Loot.V is of type interface"},
		{time.Time{}, "", "Loot.wall is not exported"},
		{[mostFields + 1]bool{}, "", "Loot[1024] is past the limit"},
		{0.0, `net:"stp=1"`, `Loot has "stp=1"`},
		{0.0, `net:step=1`, "malformed tag"},
		{0.0, `net:"step=0"`, "a number from"},
		{0.0, `net:"min=NaN"`, "a finite number"},
		{0.0, `net:"min=1e300"`, "a larger step"},
		{0.0, `net:"min=2,max=1"`, "no value between"},
		{0.0, `net:"min=1,min=2"`, "give min once"},
		{0.0, `net:"blend=cubic"`, "choose line"},
		{0.0, `net:"blend=rotation"`, "use blend=angle"},
		{point{}, `net:"blend=rotation"`, "X, Y, Z and W"},
		{0, `net:"step=2"`, "holds no float"},
		{false, `net:"max=1"`, "holds no number"},
		{uint8(0), `net:"max=256"`, "from 0 to 255"},
	} {
		if _, err := Of(withField(reflect.TypeOf(c.value), c.tag)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%T `%s`: got %v, want %q", c.value, c.tag, err, c.want)
		}
	}
}

func TestTwoPeersTypesAreToldApart(t *testing.T) {
	type twin point
	type coarser struct {
		X float64
		Y float64 `net:"step=0.01"`
	}
	ours, same, other := of[point](t), of[twin](t), of[coarser](t)
	if ours.Hash != same.Hash || ours.Description != same.Description || ours.Hash == other.Hash {
		t.Error("the hash does not follow the layout")
	}
	if want := "Y float64 step=0.01 "; !strings.Contains(other.Description, want) {
		t.Errorf("%q lacks %q", other.Description, want)
	}
}

func FuzzTag(f *testing.F) {
	f.Add("step=0.5,min=-3,max=1e30,blend=angle,host", int64(7))
	f.Fuzz(func(t *testing.T, tag string, n int64) {
		of := withField(reflect.TypeFor[float32](), `net:"`+tag+`"`)
		if layout, err := Of(of); err == nil {
			p := reflect.New(of).UnsafePointer()
			layout.Unpack([]int64{n}, p)
			if err := layout.Check(p); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func BenchmarkEntity(b *testing.B) {
	type entity struct {
		Pos, Vel point
		Aim      float32 `net:"blend=angle"`
		Coins    int
		Grounded bool
	}
	layout, e := of[entity](b), &entity{Pos: point{1.5, 2}, Aim: 1}
	from, to, p := packed(layout, *e), packed(layout, entity{Vel: point{3, 4}}), unsafe.Pointer(e)
	run := func(name string, f func()) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				f()
			}
		})
	}
	run("pack", func() { layout.Pack(p, from) })
	run("unpack", func() { layout.Unpack(from, p) })
	run("round", func() { layout.Round(p) })
	run("blend", func() { layout.Blend(from, to, 0.3, p) })
}
