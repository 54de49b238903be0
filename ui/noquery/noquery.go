// Package noquery keeps bubbletea from asking the terminal for its background colour before main,
// which holds up every command for 5 s on a terminal that never answers. frametop's palette suits
// dark and light backgrounds alike, so the answer is not needed.
//
// Go initialises packages in the order of their import paths, each once its imports are done.
// This one runs before bubbletea as long as it imports nothing but lipgloss.
package noquery

import "github.com/charmbracelet/lipgloss"

func init() { lipgloss.SetHasDarkBackground(true) }
