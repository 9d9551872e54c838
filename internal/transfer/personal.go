package transfer

import (
	"context"
	"io"

	"socialsvc/internal/access"
	"socialsvc/internal/edge"
	"socialsvc/internal/social"
)

// Exporter exports for callers of the API.
type Exporter struct{ Edges *edge.Repository }

// User writes one person's data as JSON Lines, for that person or the backend. It writes nothing if it
// refuses the viewer, or the user is gone.
func (x Exporter) User(ctx context.Context, viewer social.Viewer, id social.ID, w io.Writer) error {
	if err := access.RequireSelf(viewer, id); err != nil {
		return err
	}
	user := x.Edges.Types.User(id)
	records, err := x.Edges.Records(user)
	if err == nil {
		err = x.Edges.Require(user, records[0].Status)
	}
	if err != nil {
		return err
	}
	output := JSONLines(w, x.Edges.Store)
	if err := ExportUser(ctx, x.Edges, id, output.Write); err != nil {
		return err
	}
	return output.End()
}
