"""A platform on loopback: `lti1p3platform` behind Moodle's addresses, with Moodle's rules."""

import json
from contextlib import contextmanager
from datetime import datetime
from threading import Thread

from flask import Flask, render_template_string, request
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from werkzeug.serving import WSGIRequestHandler, make_server

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/"
SCORE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
FORM = """<form method="post" action="{{ url }}">{% for name, value in fields.items() %}
<input type="hidden" name="{{ name }}" value="{{ value }}">{% endfor %}
</form><script>document.forms[0].submit()</script>"""


class Asked(Request):
    def build_metadata(self, query):
        return {"get_data": query, "form_data": {}}


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class Message(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


class Lms(LTI1P3PlatformConfAbstract):
    def init_platform_config(self):
        self._registration = Registration().set_client_id("tool-1").set_deployment_id("7")
        self.change_key()
        self.launches, self.scores, self.links, self.failures = [], [], [], []
        self.tokens, self.token_failures = [], []

    def get_registration_by_params(self):
        return self._registration

    def change_key(self):
        key = JWK.generate(kty="RSA", size=2048)
        self._registration.set_platform_public_key(key.export_to_pem().decode())
        self._registration.set_platform_private_key(key.export_to_pem(True, None).decode())

    def add_tool(self, url):
        self.tool = url
        self._registration.set_oidc_login_url(f"{url}/lti/login")
        self._registration.set_launch_url(f"{url}/lti/launch")
        self._registration.set_deeplink_launch_url(f"{url}/lti/launch")
        self._registration.set_tool_key_set_url(f"{url}/lti/jwks")

    def login_url(self, sub, username="", role="membership#Learner", claims=None, **about):
        self.launches.append((sub, username, role, claims or {}, about))
        login = Login(None, self)
        login.set_lti_message_hint(json.dumps({"launchid": len(self.launches) - 1}))
        return login.initiate_login(sub)

    def authorise(self, query):
        hint = json.loads(query["lti_message_hint"])["launchid"]
        sub, username, role, claims, about = self.launches[hint]
        fixed = [query[name] for name in ("scope", "response_type", "response_mode", "prompt")]
        assert fixed == ["openid", "id_token", "form_post", "none"]
        assert (query["login_hint"], query["redirect_uri"]) == (sub, f"{self.tool}/lti/launch")
        message = Message(Asked(query), self)
        message.set_user_data(sub, [ROLE + role], f"User {sub}", about.get("email"))
        message.set_launch_context_claim(about.get("context", "2"))
        if about.get("linking"):
            message.set_dl(f"{self.url}/return", extra_data={"for": "<this> 'request'"})
        else:
            message.set_resource_link_claim("1", title=about.get("title", "Homework"))
            message.set_custom_parameters_claim(about.get("custom", {"set": "week1"}))
            items = f"{self.url}/mod/lti/services.php/2/lineitems"
            message.set_ags(f"{items}?type_id=7", f"{items}/5/lineitem?type_id=7")
        lis = {"person_sourcedid": about.get("id_number", "")}
        message.set_extra_claims({CLAIM + "ext": {"user_username": username}, CLAIM + "lis": lis})
        message.set_extra_claims(claims)
        message.set_id_token_expiration(about.get("life", 60))
        fields = message.lti_launch()
        self.tokens.append(fields["id_token"])
        return fields

    def take_score(self):
        token = request.headers["Authorization"].removeprefix("Bearer ")
        assert self.validate_token(token, [SCORE])
        assert request.args["type_id"] == "7"
        assert request.content_type == "application/vnd.ims.lis.v1.score+json"
        if self.failures:
            return {"error": f"Not with {token}"}, self.failures.pop()
        score = request.get_json()
        if any(_second(each) >= _second(score) for each in self.sent(score["userId"])):
            return "", 409
        self.scores.append(score)
        return ""

    def sent(self, sub):
        return [score for score in self.scores if score["userId"] == sub]

    def history(self, sub):
        return [each.get("scoreGiven", each["gradingProgress"]) for each in self.sent(sub)]

    def app(self):
        app = Flask(__name__)
        app.get("/mod/lti/certs.php")(self.get_jwks)
        app.post("/mod/lti/services.php/2/lineitems/5/lineitem/scores")(self.take_score)

        @app.get("/mod/lti/auth.php")
        def auth():
            fields = self.authorise(request.args.to_dict())
            return render_template_string(FORM, url=fields.pop("launch_url"), fields=fields)

        @app.post("/mod/lti/token.php")
        def token():
            assert request.form["client_assertion_type"].endswith(":jwt-bearer")
            if self.token_failures:
                return {"error": "invalid_client"}, self.token_failures.pop()
            reply = self.get_access_token(request.form.to_dict())
            self.tokens += [request.form["client_assertion"], reply["access_token"]]
            return reply

        @app.post("/mod/lti/openid-registration.php")
        def registration():
            self.registered = request.headers["Authorization"], request.get_json()
            return {"client_id": "made-by-moodle"}

        @app.post("/return")
        def linked():
            self.links += self.validate_deeplinking_resp(request.form.to_dict())
            return "<p>Linked</p>"

        @app.get("/course")
        def course():
            frame = '<iframe src="{{ url }}" style="width: 100%; height: 95vh"></iframe>'
            return render_template_string(frame, url=request.args["url"])

        return app


def _second(score):
    return int(datetime.fromisoformat(score["timestamp"]).timestamp())


@contextmanager
def serving():
    lms = Lms()
    server = make_server("127.0.0.1", 0, lms.app(), threaded=True, request_handler=Quiet)
    lms.url = f"http://127.0.0.1:{server.port}"
    lms.get_registration().set_iss(lms.url)
    thread = Thread(target=server.serve_forever, args=(0.02,))
    thread.start()
    try:
        yield lms
    finally:
        server.shutdown()
        thread.join()
