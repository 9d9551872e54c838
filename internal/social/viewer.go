package social

// Viewer is whom a read is for. The zero Viewer is a visitor. The backend acting as a user is that user.
type Viewer struct {
	User    ID
	Backend bool
}

// Audience says who may see an entity's counts and lists. The empty Audience follows its parent, or with none its
// owner's privacy.
type Audience string

// The audiences.
const (
	Public       Audience = "public"
	Followers    Audience = "followers"
	CloseFriends Audience = "close_friends"
	Members      Audience = "members" // the entity's own followers
	OwnerOnly    Audience = "owner"
)

// Check refuses an audience that is not one of these.
func (a Audience) Check() error {
	if a != "" && a != Public && a != Followers && a != CloseFriends && a != Members && a != OwnerOnly {
		return Errorf(InvalidRequest, "audience is public, followers, close_friends, members, owner or null, not %.40q", a)
	}
	return nil
}
