package link

import (
	"cmp"
	"fmt"

	"frametop/device/dumpsys"
	"frametop/stats/sample"
)

// OldestSDK is the API level of Android 9, which brought timestats.
const OldestSDK = 28

// addressed is a Phone that adb knows by a name, which stands in where the phone has no serial of its own.
type addressed interface{ Address() string }

// Describe asks for the phone's model, Android version and screen size. The output of run must stay valid after its next call.
func Describe(phone Phone, run func(Command) ([]byte, error)) (sample.Phone, error) {
	props, err := run(NewCommand("getprop"))
	if err != nil {
		return sample.Phone{}, err
	}
	size, err := run(NewCommand("wm", "size"))
	about := dumpsys.ParsePhone(props, size)
	if a, has := phone.(addressed); has {
		about.Serial = cmp.Or(about.Serial, a.Address())
	}
	return about, err
}

// CheckVersion returns an error if the phone is known to be too old to measure.
func CheckVersion(p sample.Phone) error {
	if p.SDK > 0 && p.SDK < OldestSDK {
		return fmt.Errorf("the phone runs Android %s: timestats needs Android 9 or later", p.Android)
	}
	return nil
}
