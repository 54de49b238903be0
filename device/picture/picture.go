// Package picture turns what Android's screencap prints into a small JPEG.
package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/jpeg"

	"golang.org/x/image/draw"
)

const (
	headerSize = 16 // width, height, pixel format and colour space
	// Android's numbers for the formats with a byte each for red, green, blue and one more.
	rgba, rgbx = 1, 2

	longestSide, quality = 400, 60
)

// Shrink gives about 10 kB.
func Shrink(raw []byte) ([]byte, error) {
	if len(raw) < headerSize {
		return nil, errors.New("the phone refused, as it may for a secure screen")
	}
	number := func(i int) int { return int(binary.LittleEndian.Uint32(raw[4*i:])) }
	w, h, format := number(0), number(1), number(2)
	switch {
	case min(w, h) < 1 || max(w, h) > 1<<14:
		return nil, fmt.Errorf("the phone's screencap printed no picture: %.60q", raw)
	case format != rgba && format != rgbx:
		return nil, fmt.Errorf("the phone's pixel format, number %d, is not one that frametop knows", format)
	case len(raw) < headerSize+4*w*h:
		return nil, errors.New("the reply was cut short")
	}
	var picture image.Image = &image.RGBA{Pix: raw[headerSize:], Stride: 4 * w, Rect: image.Rect(0, 0, w, h)}
	for _, side := range []int{2 * longestSide, longestSide} { // in one step it would be grainy
		side = min(side, max(w, h))
		smaller := image.NewRGBA(image.Rect(0, 0, max(w*side/max(w, h), 1), max(h*side/max(w, h), 1)))
		draw.ApproxBiLinear.Scale(smaller, smaller.Rect, picture, picture.Bounds(), draw.Src, nil)
		picture = smaller
	}
	var out bytes.Buffer
	err := jpeg.Encode(&out, picture, &jpeg.Options{Quality: quality})
	return bytes.Clone(out.Bytes()), err
}

// Size is how long a reply that begins so will be, or 0.
func Size(head []byte) int {
	if len(head) < headerSize {
		return 0
	}
	return headerSize + 4*int(binary.LittleEndian.Uint16(head))*int(binary.LittleEndian.Uint16(head[4:]))
}
