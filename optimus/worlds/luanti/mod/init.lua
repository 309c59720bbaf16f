-- Answers one request on each step of the server. Requests and replies are files in the world's folder, which a mod
-- may use with mod security on. Names and coordinates are the engine's own throughout.

local folder, world = minetest.get_modpath("optimus"), minetest.get_worldpath()

optimus = {commands = {}}
for _, part in ipairs({"view", "surroundings", "player", "items", "furnaces", "verbs", "training", "facts"}) do
	dofile(folder .. "/" .. part .. ".lua")
end

local function take_request()
	local file = io.open(world .. "/request.json")
	if not file then
		return nil
	end
	local request = minetest.parse_json(file:read("*a"))
	file:close()
	os.remove(world .. "/request.json")
	return request
end

minetest.register_globalstep(function(seconds)
	local player = minetest.get_connected_players()[1]
	if not player then
		return
	end
	optimus.seconds = optimus.seconds + seconds
	optimus.send_surroundings(player)
	optimus.empty_faced_furnaces(player)
	local request = take_request()
	if request then
		local succeeded, outcome = pcall(optimus.commands[request.command], player, request)
		local reply = {succeeded = succeeded, [succeeded and "result" or "error"] = outcome}
		minetest.safe_file_write(world .. "/reply.json", minetest.write_json(reply))
	end
	optimus.is_edited = false
end)
