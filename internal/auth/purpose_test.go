package auth

import (
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"socialsvc/internal/social"
)

var labelClaims = []string{"token_type", "tokenType", "type", "typ", "token_use", "purpose"}

// mintWithType signs a token for alice whose header has that typ.
func mintWithType(label any) string {
	token := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"sub": "alice", "exp": time.Now().Add(time.Hour).Unix()})
	token.Header["typ"] = label
	return must(token.SignedString([]byte(testSecret)))
}

func TestTokensMadeForSomethingElseAreRefused(t *testing.T) {
	a := start(t, Config{Secrets: []string{testSecret}})
	for purpose, labels := range map[string][]string{
		"a refresh token": {
			"refresh", "Refresh", "REFRESH_TOKEN", "refreshToken", "refresh-token", "refresh token", "refreshtoken",
			"jwt_refresh", "refresh+jwt", "rt+jwt", "application/rt+jwt",
		},
		"a reset token": {
			"reset", "resetPassword", "RESET_PASSWORD", "PasswordReset", "password_resets", "reset-credentials", "email-reset",
			"resetpassword", "PASSWORDRESET", "pwreset", "appReset", "JWTReset", "auth:reset", "forgotPassword", "recovery", "MFAReset", "resetpin",
		},
		"a verification token": {
			"verify", "verifyEmail", "verify-email", "verifyemail", "EMAIL_VERIFICATION", "emailverification", "verify2fa",
			"email-validation-token", "activation", "activateAccount", "OTPVerification",
		},
		"a confirmation token": {"confirm", "confirmEmail", "confirmDeletion", "email_confirmation", "confirm+jwt", "signupconfirmation"},
		"an invitation token":  {"invite", "inviteEmail", "inviteemail", "teamInvite", "org.invitation", "INVITATION", "teaminvite"},
		"an unsubscribe token": {"unsubscribe", "Unsubscribe", "unSubscribe", "newsletter_unsubscribe", "unsub", "unsubscribeall"},
	} {
		for _, label := range labels {
			t.Run(label, func(t *testing.T) {
				wantRefusal(t, a, mintWithType(label), social.TokenInvalid, "header (typ) says that it is "+purpose)
				for _, name := range labelClaims {
					wantRefusal(t, a, mintHS256(jwt.MapClaims{name: label}), social.TokenInvalid, "claim "+name+" says that it is "+purpose)
				}
			})
		}
	}
	wantRefusal(t, a, mintHS256(jwt.MapClaims{"purpose": []any{"login", "reset"}}), social.TokenInvalid, "reset token")
	wantRefusal(t, a, mintHS256(jwt.MapClaims{"typ": "Offline"}), social.TokenInvalid, "refresh token")
	wantRefusal(t, a, mintHS256(jwt.MapClaims{"token_type": "access", "purpose": "reset"}), social.TokenInvalid, "claim purpose")
}

func TestSecurityEventTokensAreRefused(t *testing.T) {
	a := start(t, Config{Secrets: []string{testSecret}, Audiences: []string{"app"}})
	logout := map[string]any{"http://schemas.openid.net/event/backchannel-logout": map[string]any{}}
	for _, events := range []any{logout, map[string]any{}, []any{"logout"}} {
		wantRefusal(t, a, mintHS256(jwt.MapClaims{"aud": "app", "events": events}), social.TokenInvalid, "claim events")
	}
}

func TestOrdinaryLabelsAreAccepted(t *testing.T) {
	a := start(t, Config{Secrets: []string{testSecret}})
	for _, label := range []any{
		"", "JWT", "at+jwt", "application/at+jwt", "access", "ACCESS_TOKEN", "accessToken", "Bearer", "DPoP", "ID", "id_token",
		"sliding", "session", "auth", "login", "password", "email", "user", "admin", 1, true, []any{"user"},
		"verified", "verifiedUser", "EMAIL_VERIFIED", "unverified", "verifier", "confirmed", "unconfirmed", "invited",
		"invitee", "activated", "validator", "subscriber", "unsubscribed", "preset", "refreshments", "support+jwt",
	} {
		wantUser(t, a, mintWithType(label), "alice")
		for _, name := range labelClaims {
			wantUser(t, a, mintHS256(jwt.MapClaims{name: label}), "alice")
		}
	}
	for _, changes := range []jwt.MapClaims{{"type": "offline"}, {"event_id": "1"}, {"email_verified": true}, {"scope": "invite reset"}} {
		wantUser(t, a, mintHS256(changes), "alice")
	}
}
