package sim

import (
	"fmt"
	"math"
	"time"
)

// waypoint is where the tour's player is at a time, and among how many enemies.
type waypoint struct{ second, x, z, enemies float64 }

// walk goes round the tour's world in one lap. The player stands still in the menu, the cutscene and the load.
var walk = []waypoint{
	{second: 0, x: -40, z: -30},
	{second: 7.5, x: -40, z: -30},
	{second: 8, x: -40, z: -30, enemies: 170},
	{second: 12, x: -28, z: -14, enemies: 184},
	{second: 15.5, x: -12, z: -20, enemies: 176},
	{second: 16, x: -10, z: -20, enemies: 12},
	{second: 20, x: 10, z: -26, enemies: 4},
	{second: 26, x: 34, z: -12, enemies: 9},
	{second: 29, x: 42, z: 2},
	{second: 34, x: 42, z: 2},
	{second: 43, x: 50, z: 36, enemies: 22},
	{second: 50, x: 24, z: 44, enemies: 8},
	{second: 57, x: 20, z: 16, enemies: 30},
	{second: 66, x: -10, z: 34, enemies: 1},
	{second: 73, x: -30, z: 46, enemies: 6},
	{second: 81, x: -44, z: 24},
	{second: 85, x: -44, z: 24},
	{second: 93, x: -62, z: -4, enemies: 14},
	{second: 100, x: -40, z: -30},
}

// tourValues is what the tour, the simulator's demo game, logs at a time within its lap. The coins only grow, and explain nothing.
func tourValues(at time.Duration) string {
	const coinsEachSecond = 0.7
	second := at.Seconds()
	next := 1
	for walk[next].second < second {
		next++
	}
	from, to := walk[next-1], walk[next]
	share := (second - from.second) / (to.second - from.second)
	between := func(a, b float64) float64 { return a + share*(b-a) }
	coins := math.Floor(coinsEachSecond * max(second-walk[1].second, 0))
	return fmt.Sprintf("enemies=%.0f coins=%.0f x=%.1f z=%.1f", between(from.enemies, to.enemies), coins, between(from.x, to.x), between(from.z, to.z))
}
