"""A course's server as a Flask app."""

from flask import Flask, render_template

from grader.server.lti import routes as lti
from grader.server.lti.tool import Tool
from grader.server.routes import api, practice, review, staff, student
from grader.server.service import Service
from grader.server.web import make_app


def course_app(service: Service) -> Flask:
    app = make_app()
    app.extensions["grader"] = service
    for routes in (api.routes, student.routes, staff.routes, review.routes, practice.routes):
        app.register_blueprint(routes)
    app.extensions["lti"] = Tool(service)
    app.register_blueprint(lti.routes)

    @app.get("/")
    def front() -> str:
        message = (
            "Open the link that your instructor sent you, or come here from your course's page."
        )
        return render_template(
            "notice.html", title=service.served.get().course.title, message=message
        )

    return app
