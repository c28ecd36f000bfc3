-- Has wrk send the requests in a file, in order and round again. A NUL ends each request.

local requests, sent = {}, 0

function init(args)
  for request in io.open(args[1], "rb"):read("*a"):gmatch("[^%z]+") do
    requests[#requests + 1] = request
  end
end

function request()
  sent = sent + 1
  -- wrk throws the first one away, after checking its form.
  return requests[(sent - 2) % #requests + 1]
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format(
    '{"successes": %d, "failures": %d, "seconds": %f, "p99_ms": %f}\n',
    summary.requests - errors.status,
    errors.status + errors.connect + errors.read + errors.write + errors.timeout,
    summary.duration / 1e6,
    latency:percentile(99) / 1e3))
end
