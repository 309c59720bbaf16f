-- What training may do and play may not: read the map, change it, and move the player at will.

local function point(coordinates)
	return vector.new(unpack(coordinates))
end

-- Until it is released, so that it neither falls nor burns while the map around a new pose loads.
function optimus.commands.hover(player)
	player:set_physics_override({gravity = 0})
	player:set_armor_groups({immortal = 1})
end

function optimus.commands.pose(player, request)
	player:add_velocity(-player:get_velocity())
	player:set_pos(point(request.position))
	player:set_look_vertical(math.rad(request.pitch))
	player:set_look_horizontal(math.rad(request.yaw))
end

function optimus.commands.release(player)
	player:set_physics_override({gravity = 1})
	player:set_armor_groups({fleshy = 100})
end

local function definition_at(pos)
	return minetest.registered_nodes[minetest.get_node(pos).name]
end

-- Rays meet selection boxes, and that of a plant is nothing like its picture. So they pass through plants, and
-- through a layer of snow, which is walked in and built over.
local function first_hit(eye, far, sees_liquids)
	for hit in minetest.raycast(eye, far, false, sees_liquids) do
		local node = definition_at(hit.under)
		if node.walkable and not node.buildable_to or node.liquidtype ~= "none" then
			return {node.name, vector.distance(eye, hit.intersection_point)}
		end
	end
	return {"air", -1}
end

-- Each ray is given by how far it goes right and down for one step forward.
function optimus.commands.rays(player, request)
	local eye, forward, yaw = optimus.eye(player), player:get_look_dir(), player:get_look_horizontal()
	local right = vector.new(math.cos(yaw), 0, math.sin(yaw))
	local down = vector.cross(right, forward)
	minetest.load_area(vector.subtract(eye, request.range), vector.add(eye, request.range))
	local sees_liquids, hits = definition_at(eye).liquidtype == "none", {}
	for index, ray in ipairs(request.rays) do
		local direction = vector.normalize(forward + right * ray[1] + down * ray[2])
		hits[index] = first_hit(eye, eye + direction * request.range, sees_liquids)
	end
	return hits
end

local function each_cell(request)
	local low, high = vector.sort(point(request.low), point(request.high))
	minetest.load_area(low, high)
	local cells = {}
	for x = low.x, high.x do
		for y = low.y, high.y do
			for z = low.z, high.z do
				cells[#cells + 1] = vector.new(x, y, z)
			end
		end
	end
	return cells
end

function optimus.commands.nodes(_, request)
	local names = {}
	for index, pos in ipairs(each_cell(request)) do
		names[index] = minetest.get_node(pos).name
	end
	return names
end

function optimus.commands.fill(_, request)
	minetest.bulk_set_node(each_cell(request), {name = request.node})
	optimus.resend(vector.sort(point(request.low), point(request.high)))
end
