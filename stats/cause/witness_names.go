package cause

// tracedWitnesses has the names under which a recording keeps the witnesses of a trace. They are part of the format.
var tracedWitnesses = []struct {
	witness Witness
	name    string
}{
	{AppOnTime, "app_on_time"},
	{Ran, "ran"},
	{RanBySamples, "ran_by_samples"},
	{KeptFromCore, "kept_from_core"},
	{BlockedOnStorage, "blocked_on_storage"},
	{BlockedInKernel, "blocked_in_kernel"},
	{Slept, "slept"},
	{NoStateStandsOut, "no_state_stands_out"},
	{InSlice, "in_slice"},
	{InSliceAndIdle, "in_slice_and_idle"},
	{InSliceUnclear, "in_slice_unclear"},
	{InShortSlice, "in_short_slice"},
	{FewSamples, "few_samples"},
	{NothingSampled, "nothing_sampled"},
	{NothingTraced, "nothing_traced"},
	{AppNotKnown, "app_not_known"},
}

// Name is empty for a witness that no trace gives.
func (w Witness) Name() string {
	for _, known := range tracedWitnesses {
		if known.witness == w {
			return known.name
		}
	}
	return ""
}

// WitnessNamed is false for a name that this release does not know.
func WitnessNamed(name string) (Witness, bool) {
	for _, known := range tracedWitnesses {
		if known.name == name {
			return known.witness, true
		}
	}
	return 0, false
}
