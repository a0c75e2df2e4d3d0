package slack

import "time"

// WithPace shortens the app's second, to match a stand-in's.
func (app *App) WithPace(pace time.Duration) *App {
	app.pace = pace
	return app
}
