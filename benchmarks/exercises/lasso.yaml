title: The lasso as a posterior mode
data:
  u: ~ normal(0, 1, size=25, decimals=2)
  v: ~ normal(0.5*u_i, 1, decimals=2)
  z: ~ normal(0, 1, size=25, decimals=2)
  y: ~ normal(1.5*u_i - 0.8*v_i + 0.1*z_i, 1, decimals=2)
model:
  parameters: {a: {}, b: {}, c: {}}
  likelihood: y_i ~ normal(a*u_i + b*v_i + c*z_i, 1)
  prior: ["a ~ laplace(0, 0.25)", "b ~ laplace(0, 0.25)", "c ~ laplace(0, 0.25)"]
files: {lasso.csv: [u, v, z, y]}
text: Regress y on u, v and z.
parts:
  ols: {ask: estimate}
  lasso: {ask: estimate, method: map}
