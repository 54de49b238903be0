package report

// terms are folded away at the foot of a page.
var terms = []string{
	"A janky frame is longer than the game's pace by over half a refresh. A hitch is that much longer than the frames around it.",
	"P99 is the frame time that 99 frames in 100 stay within; likewise P50, P90 and P99.9.",
	"A frozen frame took over 700 ms. In a pause the game drew nothing for over 5 s, and in a gap the phone could not be read.",
	"A load, and the time in which another activity such as an advert is in front, are not play. The verdict leaves them out.",
	"The 1% low is the rate of the slowest 1% of frames; likewise the 0.1% low.",
	"The hitch rate is the time that janky frames add to each second.",
	"Google Play calls a session slow if over 25% of its frames are slower than 20 FPS, and reports the same for 30 FPS.",
	"Exact figures come from each frame's timestamp. Timestats are Android's own counts, by ranges of frame time.",
	"PerfDog's jank is a frame over 83 ms and twice the mean of the three before; " +
		"big jank is over 125 ms; stutter is their share of the time.",
	"Post to acquire runs from handing a frame over until the GPU has finished it; post to present, until it is on the screen.",
	"A major page fault waits for memory to be read from storage or swap.",
	"At a thermal headroom of 1 the phone throttles severely.",
}
