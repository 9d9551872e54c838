package transfer

import (
	"context"
	"io"

	"socialsvc/internal/access"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
)

// Exporter exports for callers of the API.
type Exporter struct{ Screens *screen.Reader }

// User writes one person's data as JSON Lines, for that person or the backend. It writes nothing if it
// refuses the viewer, or the user is gone.
func (x Exporter) User(ctx context.Context, viewer social.Viewer, id social.ID, w io.Writer) error {
	if err := access.RequireSelf(viewer, id); err != nil {
		return err
	}
	s := x.Screens.Open(ctx, viewer)
	user := s.Store.Types.User(id)
	record := s.Store.ReadRecord(s.Reads, user)
	if err := s.Fetch(); err != nil {
		return err
	}
	if err := s.Require(user, record.Val().Status); err != nil {
		return err
	}
	types, err := s.Store.LoadTypes(ctx)
	if err != nil {
		return err
	}
	output := JSONLines(w, types)
	if err := ExportUser(ctx, s.Store, types, id, output); err != nil {
		return err
	}
	return output.End()
}
