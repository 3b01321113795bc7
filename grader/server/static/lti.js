/* Going back to the platform, after deep linking or registration. */
document.querySelector("#onward")?.submit();
document.querySelector("#close")?.addEventListener("click", () => {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
