// Package stats says what frames mean: it turns a stream of Samples into figures.
// It does no I/O and reads no clock, so a live run and its recording give the same result.
//
// A file's name begins with its job:
//
//	sample    what a source tells
//	session   takes the samples, and gives a Snapshot or a Report
//	layer     whose frames they are, and which layer is followed
//	frames    from frame times to Metrics
//	timeline  the frames over time, for charts
//	verdict   the diagnosis, the missing time and the warnings
//	summary   the result, as it is saved
//	check     figures by name, as a gate or a comparison must take them
//	render    gfxinfo's stages
//	trace     a Perfetto trace's frames, slices and samples
//	words     small helpers, and the few sentences in a summary that name a flag or a command
//
// Readings other than frames are in the package series, the rules that say why frames were slow in cause, and call stacks in stack.
package stats
