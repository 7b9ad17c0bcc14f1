package rangecode

// Odds are the logarithm of a chance's odds, in 256ths.
const mostOdds = 2047

// logistic is the chance at every 128th of the odds, from -2,048 to 2,048.
var logistic = [33]int32{
	1, 2, 4, 6, 10, 17, 27, 45, 74, 120, 194, 311, 488, 747, 1102, 1546, 2048,
	2550, 2994, 3349, 3608, 3785, 3902, 3976, 4022, 4051, 4069, 4079, 4086, 4090, 4092, 4094, 4095,
}

func chanceOf(odds int32) int32 {
	at, share := (odds+mostOdds+1)>>7, odds&127
	return (logistic[at]*(128-share) + logistic[at+1]*share) >> 7
}

// oddsOf undoes chanceOf.
var oddsOf = func() (table [certain]int16) {
	odds := int32(-mostOdds)
	for chance := range table {
		for odds < mostOdds && chanceOf(odds) < int32(chance) {
			odds++
		}
		table[chance] = int16(odds)
	}
	return table
}()

// mix codes a bit by the weighted sum of the witnesses' odds, and moves each weight
// the way that would have made the bit cheaper.
func mix(c *Coder, witnesses *[inputs]*Bit, weights *[inputs]int32, bit bool) bool {
	const evenShare, mostWeight, slowness = 3 << 15 / inputs, 1 << 20, 11
	var odds [inputs]int32
	var sum int64
	for i, witness := range witnesses {
		odds[i] = int32(oddsOf[witness.chance()])
		sum += int64(odds[i]) * int64(weights[i]+evenShare)
	}
	chance := chanceOf(int32(min(max(sum>>16, -mostOdds), mostOdds)))
	bit = c.code(bit, chance)
	miss := -chance
	if bit {
		miss += certain
	}
	for i, witness := range witnesses {
		weights[i] = min(max(weights[i]+(odds[i]*miss+1<<slowness/2)>>slowness, -mostWeight), mostWeight)
		witness.learn(bit)
	}
	return bit
}
