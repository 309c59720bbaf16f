-- The player's state, and where it looks.

local death
optimus.seconds = 0

local function note_edit()
	optimus.is_edited = true -- in this step of the server
end

minetest.register_on_dignode(note_edit)
minetest.register_on_placenode(note_edit)
minetest.register_on_dieplayer(function(_, reason)
	death = reason.node or reason.type
end)

function optimus.eye(player)
	return vector.offset(player:get_pos(), 0, player:get_properties().eye_height, 0)
end

function optimus.commands.state(player)
	local slots = {}
	for index, stack in ipairs(player:get_inventory():get_list("main")) do
		slots[index] = {stack:get_name(), stack:get_count(), stack:get_wear()}
	end
	local feet = player:get_pos()
	return {
		position = {feet.x, feet.y, feet.z},
		pitch = math.deg(player:get_look_vertical()),
		yaw = math.deg(player:get_look_horizontal()),
		health = player:get_hp(),
		breath = player:get_breath() / player:get_properties().breath_max,
		slots = slots,
		death = death,
		seconds = optimus.seconds,
		is_edited = optimus.is_edited or false,
		loading = optimus.loading,
	}
end

function optimus.commands.give(player, request)
	for index, slot in ipairs(request.slots or {}) do
		player:get_inventory():set_stack("main", index, {name = slot[1], count = slot[2], wear = slot[3]})
	end
end
