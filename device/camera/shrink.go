package camera

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/jpeg"

	"golang.org/x/image/draw"
)

// What Android's screencap prints.
const (
	headerSize    = 16 // four numbers: width, height, pixel format and colour space
	bytesPerPixel = 4
	maxScreenSide = 1 << 14

	// These are the pixel formats with a byte each for red, green, blue and one more.
	formatRGBA = 1
	formatRGBX = 2
)

// These give a picture of about 10 kB.
const (
	longestSide = 400
	jpegQuality = 60
)

// shrink turns screencap's output into a small JPEG.
func shrink(raw []byte) ([]byte, error) {
	if len(raw) < headerSize {
		return nil, errors.New("the phone refused, as it may for a secure screen")
	}
	width := int(binary.LittleEndian.Uint32(raw[0:]))
	height := int(binary.LittleEndian.Uint32(raw[4:]))
	format := int(binary.LittleEndian.Uint32(raw[8:]))
	longer := max(width, height)
	switch {
	case min(width, height) < 1 || longer > maxScreenSide:
		return nil, fmt.Errorf("the phone's screencap printed no picture: %.60q", raw)
	case format != formatRGBA && format != formatRGBX:
		return nil, fmt.Errorf("the phone's pixel format, number %d, is not one that frametop knows", format)
	case len(raw) < headerSize+bytesPerPixel*width*height:
		return nil, errors.New("the reply was cut short")
	}
	picture := &image.RGBA{Pix: raw[headerSize:], Stride: bytesPerPixel * width, Rect: image.Rect(0, 0, width, height)}
	// Scaling in one step would make the picture grainy.
	for _, side := range []int{2 * longestSide, longestSide} {
		side = min(side, longer)
		smaller := image.NewRGBA(image.Rect(0, 0, max(width*side/longer, 1), max(height*side/longer, 1)))
		draw.ApproxBiLinear.Scale(smaller, smaller.Rect, picture, picture.Bounds(), draw.Src, nil)
		picture = smaller
	}
	var out bytes.Buffer
	err := jpeg.Encode(&out, picture, &jpeg.Options{Quality: jpegQuality})
	return bytes.Clone(out.Bytes()), err
}

// expectedSize returns the length of the output that begins with head, or 0 if head is too short to tell.
func expectedSize(head []byte) int {
	if len(head) < headerSize {
		return 0
	}
	width := int(binary.LittleEndian.Uint16(head[0:]))
	height := int(binary.LittleEndian.Uint16(head[4:]))
	return headerSize + bytesPerPixel*width*height
}
