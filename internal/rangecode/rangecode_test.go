package rangecode

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// codeAll sends each value through all three models.
func codeAll(c *Coder, values []int64) (coded []int64) {
	var plain Int
	var odd Bit
	var panel Panel
	guesses := [Guesses]int64{math.MaxInt64, math.MinInt64}
	for i, v := range values {
		small, _ := panel.Code(c, v/8, &guesses, i%Contexts)
		guesses[2+i%(Guesses-2)] = small << Fraction
		if odd.Code(c, v&1 == 1) {
			small++
		}
		coded = append(coded, plain.Code(c, v), small)
	}
	return coded
}

func TestIntegersOfEverySizeComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	values := []int64{0, 1, -1, MostInt, -MostInt}
	for range 5000 {
		values = append(values, (random.Int64N(2*MostInt)-MostInt)>>random.IntN(mostLength+2))
	}
	var want []int64
	for _, v := range values {
		want = append(want, v, v/8+v&1)
	}
	writer := NewWriter(nil)
	codeAll(&writer, values)
	packed := writer.Finish()
	reader := NewReader(packed)
	if got := codeAll(&reader, make([]int64, len(values))); !slices.Equal(got, want) || !reader.Spent() {
		t.Errorf("they come back changed, or not from exactly the bytes (spent: %v)", reader.Spent())
	}
	reader = NewReader(packed[:len(packed)-1])
	if codeAll(&reader, make([]int64, len(values))); !reader.Overrun() {
		t.Error("a missing byte goes unnoticed")
	}
}

func TestABiasedBitCostsLittleMoreThanItsEntropy(t *testing.T) {
	const count, bitsEach = 80000, 0.469
	random, writer := rand.New(rand.NewPCG(2, 2)), NewWriter(nil)
	var model Bit
	for range count {
		model.Code(&writer, random.IntN(10) == 0)
	}
	if size := len(writer.Finish()); float64(size) > 1.03*count*bitsEach/8 {
		t.Errorf("they take %d bytes", size)
	}
}

func TestAPanelFindsTheGoodGuess(t *testing.T) {
	random, writer := rand.New(rand.NewPCG(3, 3)), NewWriter(nil)
	var panel Panel
	for range 8000 {
		var guesses [Guesses]int64
		for i := range guesses {
			guesses[i] = random.Int64N(1<<20) << Fraction
		}
		panel.Code(&writer, guesses[7]>>Fraction+random.Int64N(2), &guesses, 0)
	}
	if size := len(writer.Finish()); size > 1200 {
		t.Errorf("8,000 values that are one bit from a guess take %d bytes", size)
	}
}

func TestReadingAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("it counts allocations")
	}
	reader, plain, panel := NewReader([]byte("any bytes will do")), new(Int), new(Panel)
	if n := testing.AllocsPerRun(100, func() { plain.Code(&reader, 0); panel.Code(&reader, 0, new([Guesses]int64), 0) }); n > 0 {
		t.Errorf("it allocates %v times", n)
	}
}

func FuzzReader(f *testing.F) {
	f.Add(make([]byte, 100))
	f.Add(slices.Repeat([]byte{0xff}, 100))
	f.Fuzz(func(t *testing.T, in []byte) {
		reader := NewReader(in)
		codeAll(&reader, make([]int64, 50))
		var model Bit
		reader = NewReader(in)
		for bits := 0; !reader.Overrun(); bits++ {
			if model.Code(&reader, false); bits > MostBitsPerByte*len(in) {
				t.Fatalf("%d bytes give more than %d bits", len(in), bits)
			}
		}
	})
}
