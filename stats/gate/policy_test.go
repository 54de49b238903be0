package gate

import "testing"

func TestOnlyDoubtWithoutAHangIsTolerated(t *testing.T) {
	verdicts := []Verdict{{Unsure: true}, {Unsure: true, AllowedBy: "pauses<=1"}, {Detail: "not measured"}}
	Budget{CannotTell: WarnOfUnsure}.Tolerate(verdicts)
	for i, red := range []bool{false, true, true} {
		if verdicts[i].IsRed() != red {
			t.Errorf("%+v", verdicts[i])
		}
	}
}
