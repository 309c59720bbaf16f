-- Keeps text and dialogs off the picture. A dialog would also take the keys and the mouse.

local function nothing() end

minetest.send_join_message = nothing
minetest.get_server_status = nothing
minetest.show_formspec = nothing
minetest.chat_send_player = nothing
minetest.chat_send_all = nothing

-- The client opens a node's dialog, and prints its caption, without asking the server. So nodes get neither.
minetest.after(0, function()
	local methods = getmetatable(minetest.get_meta(vector.zero()))
	local set_string = methods.set_string
	function methods.set_string(meta, key, value)
		if key ~= "formspec" and key ~= "infotext" then
			set_string(meta, key, value)
		end
	end
end)

minetest.register_on_joinplayer(function(player)
	local flags = player:hud_get_flags()
	for flag in pairs(flags) do
		flags[flag] = false
	end
	player:hud_set_flags(flags)
	player:override_day_night_ratio(1)
end)
